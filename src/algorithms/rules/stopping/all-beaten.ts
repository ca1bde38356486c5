import type { History } from '../../toolkit/history.js';

/** Stops with the leader once it beats every other arm. The arm that last stood in its way nearly always still does. */
export function onceAllBeaten(history: History, beats: (leader: number, arm: number) => boolean): () => number {
  const arms = history.counts.length;
  let obstacle = 0;
  return () => {
    const leader = history.leader();
    for (let tried = 0; tried < arms; tried++) {
      if (obstacle !== leader && !beats(leader, obstacle)) return -1;
      obstacle = obstacle + 1 < arms ? obstacle + 1 : 0;
    }
    return leader;
  };
}
