import type { Cluster } from 'acme';
import { pause, until } from './wait';

export async function leaderOf(cluster: Cluster): Promise<string> {
  const deadline = Date.now() + 2000;
  while (Date.now() < deadline) { // expect: hand-rolled-poll
    if (cluster.leader) return cluster.leader;
    await pause(10);
  }
  throw new Error('no leader');
}

export function formed(cluster: Cluster): Promise<void> { // quiet: delegates to a condition wait
  return until(() => cluster.size === 3, 'three members have joined');
}
