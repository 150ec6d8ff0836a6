import { h, render } from 'preact';
import { requestDevice } from './gpu/device.ts';
import { messageOf } from './model/input-error.ts';
import { App } from './ui/shell/app.tsx';
import { openLinkedExample } from './ui/shell/examples-menu.tsx';
import { NoWebGpu } from './ui/shell/no-webgpu.tsx';
import { createWorkspace } from './app/workspace.ts';
import './ui/styles/base.css';
import './ui/styles/layout.css';
import './ui/styles/stage.css';
import './ui/styles/panels.css';
import './ui/styles/timeline.css';
import './ui/styles/fields.css';
import './ui/styles/posing.css';
import './ui/styles/checks.css';

const device = await requestDevice().catch((error: unknown) => {
  render(h(NoWebGpu, { reason: messageOf(error) }), document.body);
});
if (device) {
  const workspace = createWorkspace(device);
  render(h(App, { workspace }), document.body);
  await workspace.files.start(new URL(location.href), (id) => openLinkedExample(workspace, id));
}
