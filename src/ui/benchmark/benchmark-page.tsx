// What `?benchmark` shows in place of the playground.
import { useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { BUILT_IN } from '../../app/built-in.ts';
import { runBenchmark } from '../../benchmark/run.ts';
import { messageOf } from '../../model/input-error.ts';
import { urlOrigin } from '../../workers/origin.ts';
import { JobRunner } from '../../workers/runner.ts';
import { Button } from '../widgets/widgets.tsx';
import './benchmark.css';

const STATUS = {
  running: 'Measuring, for about half a minute. Keep this tab in front, and pause any other Sinew tab.',
  passed: 'Done. The shaders are right on this adapter.',
  failed: 'Done, with faults. The result says which.',
};

export function BenchmarkPage(): JSX.Element {
  const lines = useSignal<readonly string[]>([]);
  const status = useSignal<keyof typeof STATUS>('running');
  const copyNote = useSignal('');
  const result = useRef<HTMLPreElement>(null);

  async function run(): Promise<void> {
    const say = (line: string): void => void (lines.value = [...lines.value, line]);
    status.value = 'running';
    lines.value = ['Sinew benchmark'];
    copyNote.value = '';
    try {
      const character = await new JobRunner({ keepBelow: 0 }).load(
        urlOrigin(BUILT_IN.url, location.href, BUILT_IN.name),
      );
      status.value = (await runBenchmark(character, say)) ? 'passed' : 'failed';
    } catch (error) {
      say(`FAILED. ${messageOf(error)}`);
      status.value = 'failed';
    }
  }

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(lines.value.join('\n'));
      copyNote.value = 'Copied.';
    } catch {
      getSelection()!.selectAllChildren(result.current!);
      copyNote.value = 'Press Ctrl+C to copy it.';
    }
  }

  useEffect(() => {
    document.title = 'Benchmark · Sinew';
    void run();
  }, []);
  const isRunning = status.value === 'running';
  return (
    <main class="notice-page benchmark">
      <h1>Benchmark</h1>
      <p>This checks Sinew's shaders and times its frame on your GPU. Nothing is sent anywhere.</p>
      <pre ref={result}>{lines.value.join('\n')}</pre>
      <p role="status">
        {STATUS[status.value]} {copyNote.value}
      </p>
      <footer>
        <Button label="Copy the result" primary disabled={isRunning} onClick={() => void copy()} />
        <Button label="Run again" disabled={isRunning} onClick={() => void run()} />
        <a href={location.pathname}>Open the playground</a>
      </footer>
    </main>
  );
}
