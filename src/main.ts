import { h, render } from 'preact';
import { requestDevice } from './gpu/device.ts';
import { messageOf } from './model/input-error.ts';
import { App } from './panels/app.tsx';
import { openLinkedExample } from './panels/examples/menu.tsx';
import { NoWebGpu } from './panels/no-webgpu.tsx';
import { createWorkspace } from './panels/workspace.ts';
import './panels/styles/base.css';
import './panels/styles/layout.css';
import './panels/styles/stage.css';
import './panels/styles/panels.css';
import './panels/styles/timeline.css';
import './panels/styles/fields.css';
import './panels/styles/posing.css';
import './panels/styles/checks.css';

const device = await requestDevice().catch((error: unknown) => {
  render(h(NoWebGpu, { reason: messageOf(error) }), document.body);
});
if (device) {
  const workspace = createWorkspace(device);
  render(h(App, { workspace }), document.body);
  await workspace.files.start(new URL(location.href), (id) => openLinkedExample(workspace, id));
}
