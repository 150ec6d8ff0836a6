// One step of damped least squares in which each unknown has bounds.
import { mat4d, vec3d } from 'wgpu-matrix';
import { clamp } from '../../math/scalar.ts';
import { vectors, type Vec3 } from '../../math/types.ts';

/** The most that a joint turns in one step, in radians. */
const STRIDE = 1;
const MOST_PASSES = 12;
const MOST_HALVINGS = 20;
/** The search ends when its error is this share of the miss. */
const ACCURACY = 1e-5;

/** One way in which a joint can turn. */
export class Freedom {
  readonly axis = vec3d.create();
  /** How the tip moves for each radian. */
  readonly effect = vec3d.create();
  /** How readily it turns. At 0 it stays still. */
  ease = 0;
  /** The bounds of `step`, in radians. */
  min = 0;
  max = 0;
  step = 0;

  /** `lever` runs from the joint to the tip. */
  set(axis: Vec3, lever: Vec3, min: number, max: number): void {
    vec3d.cross(vec3d.copy(axis, this.axis), lever, this.effect);
    this.min = clamp(min, -STRIDE, 0);
    this.max = clamp(max, 0, STRIDE);
  }
}

const [left, trial, change, gradient] = vectors(4);
const curvature = mat4d.create();

/**
 * Sets the steps that minimize |miss − Σ step × effect|² + Σ step² / ease. It searches for the miss that is then left,
 * by Newton's method: that is three unknowns however long the chain is, and each step follows from it.
 */
export function boundedStep(freedoms: readonly Freedom[], miss: Vec3): void {
  vec3d.zero(left);
  let cost = measure(freedoms, miss, left);
  for (let pass = 0; pass < MOST_PASSES && vec3d.length(gradient) > ACCURACY * vec3d.length(miss); pass++) {
    vec3d.transformMat4Upper3x3(gradient, mat4d.inverse(curvature, curvature), change);
    const before = cost;
    for (let i = 0; i < MOST_HALVINGS && cost >= before; i++)
      cost = measure(freedoms, miss, vec3d.addScaled(left, change, -(0.5 ** i), trial));
    vec3d.copy(trial, left);
  }
}

/** Sets the steps for a guess at the miss that is left. Returns the guess's cost, and sets that cost's derivatives. */
function measure(freedoms: readonly Freedom[], miss: Vec3, guess: Vec3): number {
  let cost = vec3d.lengthSq(guess) / 2 - vec3d.dot(guess, miss);
  vec3d.subtract(guess, miss, gradient);
  mat4d.identity(curvature);
  for (let i = 0; i < freedoms.length; i++) {
    const freedom = freedoms[i];
    const { effect, ease } = freedom;
    const pull = vec3d.dot(effect, guess);
    const step = clamp(ease * pull, freedom.min, freedom.max);
    freedom.step = step;
    if (ease === 0) continue;
    cost += step * (pull - step / (2 * ease));
    vec3d.addScaled(gradient, effect, step, gradient);
    if (step !== ease * pull) continue;
    for (let row = 0; row < 3; row++)
      for (let column = 0; column < 3; column++)
        curvature[4 * column + row] += ease * effect[row] * effect[column];
  }
  return cost;
}
