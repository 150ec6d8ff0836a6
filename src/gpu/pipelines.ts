// What the render pipelines share.
import sceneShader from '../../shaders/scene.wgsl?raw';
import vertexShader from '../../shaders/vertex.wgsl?raw';
import wireShader from '../../shaders/wire.wgsl?raw';
import { derived } from '../model/derived.ts';
import { groupLayout } from './kernel.ts';
import { VERTEX_BYTES } from './vertices.ts';

export const SAMPLES = 4;
export const DEPTH_FORMAT = 'depth32float';

/** Depth is reversed, so that nearer is greater, which keeps its precision at any scale. */
export const depthTest = (depthWriteEnabled: boolean): GPUDepthStencilState => ({
  format: DEPTH_FORMAT,
  depthCompare: 'greater-equal',
  depthWriteEnabled,
});

export const depthAttachment = (view: GPUTextureView): GPURenderPassDepthStencilAttachment => ({
  view,
  depthClearValue: 0,
  depthLoadOp: 'clear',
  depthStoreOp: 'discard',
});

export const canvasTarget = (srcFactor?: GPUBlendFactor): GPUColorTargetState => ({
  format: navigator.gpu.getPreferredCanvasFormat(),
  blend: srcFactor && {
    color: { srcFactor, dstFactor: 'one-minus-src-alpha' },
    alpha: { srcFactor: 'zero', dstFactor: 'one' },
  },
});

type Attribute = [shaderLocation: number, format: GPUVertexFormat, offset: number];

export const vertexBuffer = (arrayStride: number, ...attributes: Attribute[]): GPUVertexBufferLayout => ({
  arrayStride,
  attributes: attributes.map(([shaderLocation, format, offset]) => ({ shaderLocation, format, offset })),
});

export const POSITIONS = vertexBuffer(VERTEX_BYTES, [0, 'float32x3', 0]);

export const drawingModule = (device: GPUDevice, source: string): GPUShaderModule =>
  device.createShaderModule({ code: [sceneShader, vertexShader, source].join('\n') });

export const sceneLayout = derived((device: GPUDevice) =>
  groupLayout(device, GPUShaderStage.VERTEX | GPUShaderStage.FRAGMENT, ['uniform']),
);

/** The scene is always group 0. */
export const drawingLayout = (device: GPUDevice, ...others: GPUBindGroupLayout[]): GPUPipelineLayout =>
  device.createPipelineLayout({ bindGroupLayouts: [sceneLayout(device), ...others] });

// How a primitive is drawn, as bits. Its material and its node decide these.
export const MIRRORED = 1 << 0;
export const DOUBLE_SIDED = 1 << 1;
export const BLENDED = 1 << 2;
export const CUT_OUT = 1 << 3;
/** It has vertex colours, has the file's own tangents, or lacks normals somewhere. */
export const COLORED = 1 << 4;
export const TANGENTS = 1 << 5;
export const FACETS = 1 << 6;
export const UNLIT = 1 << 7;
export const TOON = 1 << 8;
/** This draw is a toon material's outline. */
export const OUTLINE = 1 << 9;
// The rig decides this: whether it is X-rayed.
export const SEE_THROUGH = 1 << 10;
// The picture decides these: what it shows in place of the materials, and whether it has a cursor.
export const CLAY = 1 << 11;
export const WEIGHTS = 1 << 12;
export const OVER_TEXTURE = 1 << 13;
export const MARKED = 1 << 14;

export const facing = (style: number): GPUPrimitiveState => ({
  frontFace: style & MIRRORED ? 'cw' : 'ccw',
  cullMode: style & OUTLINE ? 'front' : style & DOUBLE_SIDED ? 'none' : 'back',
});

const wireModule = derived((device: GPUDevice) => drawingModule(device, wireShader));

/** One pipeline for each style, made when first needed. */
export function byStyle(
  create: (device: GPUDevice, style: number) => GPURenderPipeline,
): (device: GPUDevice, style: number) => GPURenderPipeline {
  const cache = derived((_: GPUDevice): GPURenderPipeline[] => []);
  return (device, style) => (cache(device)[style] ??= create(device, style));
}

export const wirePipeline = derived((device: GPUDevice) =>
  device.createRenderPipeline({
    layout: drawingLayout(device),
    vertex: { module: wireModule(device), entryPoint: 'wireVertex', buffers: [POSITIONS] },
    fragment: {
      module: wireModule(device),
      entryPoint: 'wireFragment',
      targets: [canvasTarget('src-alpha')],
    },
    primitive: { topology: 'line-list' },
    depthStencil: depthTest(false),
    multisample: { count: SAMPLES },
  }),
);
