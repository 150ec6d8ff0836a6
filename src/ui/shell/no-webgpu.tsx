import type { JSX } from 'preact';
import './shell.css';

export function NoWebGpu({ reason }: { reason: string }): JSX.Element {
  return (
    <main class="notice-page">
      <h1>Sinew needs WebGPU</h1>
      <p>{reason}</p>
      <ul>
        <li>Open this page in a current Chrome or Edge, or in Safari 26 or later.</li>
        <li>Turn on graphics acceleration in the browser's settings, and update your graphics driver.</li>
        <li>
          In Chrome on Linux, enable <code>chrome://flags/#enable-unsafe-webgpu</code> and{' '}
          <code>chrome://flags/#enable-vulkan</code>. <code>chrome://gpu</code> says what is blocked.
        </li>
      </ul>
      <p>
        <code>sinew pose</code> and <code>sinew export</code> work without a GPU.
      </p>
    </main>
  );
}
