import { Progress } from 'acme';
import { render } from '@testing-library/react';
import { it } from 'vitest';
import { pause } from './wait';

export function behavesLikeAProgressBar(percent: number): void {
  it('is declared by an exported function', async () => {
    render(<Progress percent={percent} />);
    await pause(20); // expect: unlabelled-wait
  });
}
