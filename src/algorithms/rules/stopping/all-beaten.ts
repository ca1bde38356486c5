import type { History } from '../../toolkit/history.js';

/** Stops with the leader once it beats every other arm. The arm that last stood in its way nearly always still does. */
export function onceAllBeaten(history: History, beats: (leader: number, arm: number) => boolean): () => number {
  const arms = history.counts.length;
  const state = { obstacle: 0 };

  function tryAll(leader: number): number {
    for (let arm = 0; arm < arms; arm++) {
      state.obstacle = arm;
      if (arm !== leader && !beats(leader, arm)) return -1;
    }
    return leader;
  }

  return () => {
    const leader = history.leader();
    return state.obstacle === leader || beats(leader, state.obstacle) ? tryAll(leader) : -1;
  };
}
