// What the render pipelines share, and those that draw the mesh.
import sceneShader from '../../shaders/scene.wgsl?raw';
import surfaceShader from '../../shaders/surface.wgsl?raw';
import vertexShader from '../../shaders/vertex.wgsl?raw';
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

export const materialLayout = derived((device: GPUDevice) =>
  groupLayout(device, GPUShaderStage.FRAGMENT, ['uniform', 'texture', 'sampler']),
);

/** The scene is always group 0. */
export const drawingLayout = (device: GPUDevice, ...others: GPUBindGroupLayout[]): GPUPipelineLayout =>
  device.createPipelineLayout({ bindGroupLayouts: [sceneLayout(device), ...others] });

// How a primitive is drawn, as bits. Its material and its node decide these.
export const MIRRORED = 1 << 0;
export const DOUBLE_SIDED = 1 << 1;
export const BLENDED = 1 << 2;
export const CUT_OUT = 1 << 3;
export const TEXTURED = 1 << 4;
// The picture decides these: whether it shows materials, and whether it has a cursor.
export const LIT = 1 << 5;
export const MARKED = 1 << 6;

// The rig decides this: whether it is X-rayed.
export const SEE_THROUGH = 1 << 10;

/** An X-rayed surface is mixed in by the pass's blend constant, so its shader is the usual one. */
const seeThroughTarget = (): GPUColorTargetState => ({
  format: navigator.gpu.getPreferredCanvasFormat(),
  blend: {
    color: { srcFactor: 'constant', dstFactor: 'one-minus-constant' },
    alpha: { srcFactor: 'zero', dstFactor: 'one' },
  },
});

export const facing = (style: number): GPUPrimitiveState => ({
  frontFace: style & MIRRORED ? 'cw' : 'ccw',
  cullMode: style & DOUBLE_SIDED ? 'none' : 'back',
});

const surfaceModule = derived((device: GPUDevice) => drawingModule(device, surfaceShader));

/** One pipeline for each style, made when first needed. */
export function byStyle(
  create: (device: GPUDevice, style: number) => GPURenderPipeline,
): (device: GPUDevice, style: number) => GPURenderPipeline {
  const cache = derived((_: GPUDevice): GPURenderPipeline[] => []);
  return (device, style) => (cache(device)[style] ??= create(device, style));
}

export const surfacePipeline = byStyle((device, style) =>
  device.createRenderPipeline({
    layout: drawingLayout(device, materialLayout(device)),
    vertex: {
      module: surfaceModule(device),
      entryPoint: style & LIT ? 'litVertex' : 'viewVertex',
      buffers: [
        vertexBuffer(VERTEX_BYTES, [0, 'float32x3', 0], [1, 'uint32', 12]),
        vertexBuffer(VERTEX_BYTES, [2, 'float32x2', 0], [3, 'unorm16x4', 8]),
        vertexBuffer(VERTEX_BYTES, [4, 'uint32x4', 0]),
        vertexBuffer(4, [5, 'float32', 0]),
        vertexBuffer(VERTEX_BYTES, [6, 'float32x3', 0]),
      ],
    },
    fragment: {
      module: surfaceModule(device),
      entryPoint: style & LIT ? 'litFragment' : 'viewFragment',
      constants: { TEXTURED: style & TEXTURED, CUT_OUT: style & CUT_OUT, MARKED: style & MARKED },
      targets: [
        style & SEE_THROUGH ? seeThroughTarget() : canvasTarget(style & BLENDED ? 'src-alpha' : undefined),
      ],
    },
    primitive: facing(style),
    // Exporters mark whole characters as blended. Writing depth keeps their far side from showing through.
    depthStencil: depthTest(!(style & SEE_THROUGH)),
    multisample: { count: SAMPLES },
  }),
);

export const wirePipeline = derived((device: GPUDevice) =>
  device.createRenderPipeline({
    layout: drawingLayout(device),
    vertex: { module: surfaceModule(device), entryPoint: 'wireVertex', buffers: [POSITIONS] },
    fragment: {
      module: surfaceModule(device),
      entryPoint: 'wireFragment',
      targets: [canvasTarget('src-alpha')],
    },
    primitive: { topology: 'line-list' },
    depthStencil: depthTest(false),
    multisample: { count: SAMPLES },
  }),
);
