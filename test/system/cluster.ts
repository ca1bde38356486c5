import { execFileSync, spawn } from 'node:child_process';
import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { chmodSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { hostname, userInfo } from 'node:os';
import { join } from 'node:path';
import { vi } from 'vitest';

export const slurm = (command, ...words) => execFileSync(command, words, { encoding: 'utf8', timeout: 30_000 }).trim();

export const until = (condition, timeout = 60_000) => vi.waitUntil(condition, { timeout, interval: 100 });

async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

const configuration = (folder, host, [controllerPort, nodePort]) => `ClusterName=local
SlurmctldHost=${host}(127.0.0.1)
SlurmctldPort=${controllerPort}
SlurmdPort=${nodePort}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=${userInfo().username}
SlurmdUser=${userInfo().username}
AuthInfo=socket=${folder}/munge.sock,cred_expire=10
StateSaveLocation=${folder}/state
SlurmdSpoolDir=${folder}/spool
SlurmctldPidFile=${folder}/slurmctld.pid
SlurmdPidFile=${folder}/slurmd.pid
SlurmctldLogFile=${folder}/slurmctld.log
SlurmdLogFile=${folder}/slurmd.log
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
MaxArraySize=20
MailProg=/bin/true
NodeName=${host} NodeAddr=127.0.0.1 CPUs=2
PreemptType=preempt/partition_prio
PreemptMode=REQUEUE
SlurmctldParameters=preempt_send_user_signal
PartitionName=debug Nodes=ALL Default=YES State=UP GraceTime=5
PartitionName=urgent Nodes=ALL State=UP PriorityTier=2
`;

/** A Slurm cluster of one node, on loopback, with all its files in `folder`. */
export class Cluster {
  daemons = [];

  launch(command, ...words) {
    const child = spawn(command, words, { stdio: 'ignore' });
    this.daemons.unshift({ child, ended: once(child, 'exit') });
  }

  async start(folder) {
    const host = hostname().split('.')[0];
    // The daemons listen on the address of the host's name.
    const { address } = await lookup(hostname(), 4);
    if (address !== '127.0.0.1') throw new Error(`${hostname()} must resolve to 127.0.0.1, not to ${address}.`);
    chmodSync(folder, 0o755);
    for (const name of ['state', 'spool']) mkdirSync(join(folder, name));
    process.env.SLURM_CONF = join(folder, 'slurm.conf');
    writeFileSync(process.env.SLURM_CONF, configuration(folder, host, await freePorts(2)));
    slurm('mungekey', '--create', `--keyfile=${folder}/munge.key`);
    const files = ['key', 'pid', 'seed'].map((kind) => `--${kind}-file=${folder}/munge.${kind}`);
    this.launch('munged', '--foreground', `--socket=${folder}/munge.sock`, ...files);
    await until(() => existsSync(join(folder, 'munge.sock')));
    this.launch('slurmctld', '-D');
    this.launch('slurmd', '-D');
    await until(() => slurm('sinfo', '--noheader', '--format=%T') === 'idle');
    this.isUp = true;
  }

  drained() {
    return until(() => slurm('squeue', '--noheader') === '', 240_000);
  }

  async stop() {
    try {
      if (!this.isUp) return;
      slurm('scancel', `--user=${userInfo().username}`);
      await this.drained();
    } finally {
      for (const { child, ended } of this.daemons) {
        const timer = setTimeout(() => child.kill('SIGKILL'), 10_000);
        child.kill();
        await ended.finally(() => clearTimeout(timer));
      }
    }
  }
}
