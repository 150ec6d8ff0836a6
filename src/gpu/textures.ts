import mipmapShader from '../../shaders/mipmap.wgsl?raw';
import { derived } from '../model/derived.ts';
import type { Image } from '../model/scene.ts';
import { bindGroup } from './kernel.ts';
import type { Resources } from './resources.ts';
import type { TextureBudget } from './texture-sizes.ts';

const mipmapPipeline = derived((device: GPUDevice, format: GPUTextureFormat) => {
  const module = device.createShaderModule({ code: mipmapShader });
  return device.createRenderPipeline({
    layout: 'auto',
    vertex: { module, entryPoint: 'vertex' },
    fragment: { module, entryPoint: 'fragment', targets: [{ format }] },
  });
});

/** No larger than the budget allows. Rejects if the browser cannot decode it. */
export async function decodeImage({ bytes, mimeType }: Image, budget: TextureBudget): Promise<ImageBitmap> {
  const blob = new Blob([bytes as Uint8Array<ArrayBuffer>], { type: mimeType });
  const options = { premultiplyAlpha: 'none', colorSpaceConversion: 'none' } as const;
  const whole = await createImageBitmap(blob, options);
  const [resizeWidth, resizeHeight] = budget.take(whole.width, whole.height);
  if (resizeWidth === whole.width && resizeHeight === whole.height) return whole;
  try {
    return await createImageBitmap(whole, { ...options, resizeWidth, resizeHeight, resizeQuality: 'medium' });
  } finally {
    whole.close();
  }
}

/** With `isColor`, its texels are sRGB, and are made linear as they are read. */
export function uploadImage(resources: Resources, bitmap: ImageBitmap, isColor: boolean): GPUTextureView {
  const { device } = resources;
  const size = [bitmap.width, bitmap.height];
  const texture = resources.texture({
    size,
    format: isColor ? 'rgba8unorm-srgb' : 'rgba8unorm',
    mipLevelCount: 1 + Math.floor(Math.log2(Math.max(...size))),
    usage: GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST | GPUTextureUsage.RENDER_ATTACHMENT,
  });
  device.queue.copyExternalImageToTexture({ source: bitmap }, { texture }, size);

  const pipeline = mipmapPipeline(device, texture.format);
  const sampler = device.createSampler({ minFilter: 'linear' });
  const level = (baseMipLevel: number): GPUTextureView =>
    texture.createView({ baseMipLevel, mipLevelCount: 1 });
  const encoder = device.createCommandEncoder();
  for (let i = 1; i < texture.mipLevelCount; i++) {
    const pass = encoder.beginRenderPass({
      colorAttachments: [{ view: level(i), loadOp: 'clear', storeOp: 'store' }],
    });
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, bindGroup(device, pipeline.getBindGroupLayout(0), [level(i - 1), sampler]));
    pass.draw(3);
    pass.end();
  }
  device.queue.submit([encoder.finish()]);
  return texture.createView();
}

export function plainTexture(resources: Resources, texel: readonly number[]): GPUTextureView {
  const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
  const texture = resources.texture({ size: [1, 1], format: 'rgba8unorm', usage });
  resources.device.queue.writeTexture({ texture }, Uint8Array.from(texel), {}, [1, 1]);
  return texture.createView();
}
