import { vec3d } from 'wgpu-matrix';
import { ACCENT, cssColor } from '../gpu/colors.ts';
import type { PoseOf } from '../evaluate/poses.ts';
import type { Picture } from '../gpu/frame.ts';
import type { Vec3 } from '../math/types.ts';
import type { Pose } from '../model/skeleton/pose.ts';
import type { Camera } from './camera.ts';

export const OVERLAY_COLORS = {
  accent: cssColor(ACCENT),
  light: '#e9ecf2',
  dark: '#0e0f12',
  amber: '#ffcf5c',
  warning: '#ff7a6b',
} as const;

/** Draws over one pane, counted from the left. */
export type Overlay = (pen: Pen, picture: Picture, pose: Pose, pane: number) => void;

export interface Style {
  readonly stroke?: string;
  readonly fill?: string;
  readonly width?: number;
  readonly dashed?: boolean;
  readonly alpha?: number;
}

export type Shape = 'circle' | 'square' | 'diamond';

const DASHES = [4, 4];
const SOLID: number[] = [];

/** A 2D canvas over the panes, on which things in the world are drawn at a constant size and through the mesh. */
export class Pen {
  readonly canvas = document.createElement('canvas');
  /** In the current pane's CSS pixels. */
  readonly context = this.canvas.getContext('2d')!;
  readonly camera: Camera;

  readonly #at = vec3d.create();

  constructor(camera: Camera) {
    this.camera = camera;
  }

  drawAll(overlay: Overlay, picture: Picture, poseOf: PoseOf): void {
    const { context, canvas, camera } = this;
    context.clearRect(0, 0, canvas.width, canvas.height);
    for (let pane = 0; pane < picture.panes.length; pane++) {
      context.save();
      context.scale(canvas.width / picture.panes.length / camera.width, canvas.height / camera.height);
      context.translate(pane * camera.width, 0);
      context.beginPath();
      context.rect(0, 0, camera.width, camera.height);
      context.clip();
      context.lineJoin = context.lineCap = 'round';
      context.beginPath();
      overlay(this, picture, poseOf(picture.panes[pane].doc), pane);
      context.restore();
    }
  }

  /** Fills and strokes the path so far, and starts another. */
  paint({ stroke, fill, width = 1, dashed, alpha = 1 }: Style): void {
    const { context } = this;
    context.globalAlpha = alpha;
    if (fill) {
      context.fillStyle = fill;
      context.fill();
    }
    if (stroke) {
      context.strokeStyle = stroke;
      context.lineWidth = width;
      context.setLineDash(dashed ? DASHES : SOLID);
      context.stroke();
    }
    context.beginPath();
  }

  line(points: readonly Vec3[], style: Style): void {
    for (const point of points) {
      this.camera.project(point, this.#at);
      this.context.lineTo(this.#at[0], this.#at[1]);
    }
    this.paint(style);
  }

  /** `radius` is in pixels. */
  mark(point: Vec3, shape: Shape, radius: number, style: Style): void {
    const { context } = this;
    const at = this.camera.project(point, this.#at);
    if (shape === 'circle') context.arc(at[0], at[1], radius, 0, 2 * Math.PI);
    for (let corner = 0; shape !== 'circle' && corner < 4; corner++) {
      const angle = ((corner + (shape === 'square' ? 0.5 : 0)) * Math.PI) / 2;
      context.lineTo(at[0] + 1.25 * radius * Math.cos(angle), at[1] + 1.25 * radius * Math.sin(angle));
    }
    context.closePath();
    this.paint(style);
  }

  /** Beside the point, on whichever side has room. */
  label(point: Vec3, text: string, color: string): void {
    const { context } = this;
    this.camera.project(point, this.#at);
    const [x, y] = this.#at;
    context.font = '600 11px Inter, system-ui, sans-serif';
    const width = context.measureText(text).width;
    const left = Math.max(x + 12 + width < this.camera.width ? x + 12 : x - 12 - width, 6);
    context.roundRect(left - 4, y - 24, width + 8, 17, 4);
    this.paint({ fill: OVERLAY_COLORS.dark, alpha: 0.8 });
    context.globalAlpha = 1;
    context.fillStyle = color;
    context.fillText(text, left, y - 11.5);
  }
}
