// A humanoid under full-body control, with short ways to set effectors and to measure what moved.
import { mat4d, vec3d } from 'wgpu-matrix';
import { rolesOf } from '../../src/constraints/body/figure.ts';
import { bodySchema } from '../../src/constraints/body/settings.ts';
import { poseAt, unposed } from '../../src/evaluate/evaluate.ts';
import { commonAncestor, isWithin } from '../../src/model/skeleton/skeleton.ts';
import { pointFrom } from './posing.ts';

const PARTS = {
  Shoulder: 'UpperArm',
  Elbow: 'LowerArm',
  Wrist: 'Hand',
  Hip: 'UpperLeg',
  Knee: 'LowerLeg',
  Ankle: 'Foot',
};

export class Puppet {
  /** In a pose that `next` chooses: the default one, or a moment of a clip. */
  constructor(opened, next) {
    this.doc = unposed(opened);
    const { clips, model } = opened;
    const { skeleton, bounds } = model;
    const source =
      clips.length > 0 && next() < 0.6 ? Math.floor(next() * Math.min(clips.length, 4)) : 'default';
    this.moment = { source, time: next() };
    this.next = next;
    this.skeleton = skeleton;
    this.roles = rolesOf(opened);
    this.height = bounds.max[1] - bounds.min[1];
    this.side = next() < 0.5 ? 'left' : 'right';
    this.other = this.side === 'left' ? 'right' : 'left';
    this.fk = this.#joints(this.doc);
  }

  /** A bare `Wrist`, `Knee` and so on is that of the side under test. */
  name(name) {
    return name in PARTS ? this.side + name : name;
  }

  node(name) {
    if (name === 'chest') return commonAncestor(this.skeleton, this.roles.leftUpperArm, this.roles.head);
    return this.roles[this.name(name).replace(/[A-Z].*/, (part) => PARTS[part])];
  }

  /** Each effector has `reachT` 1 unless it says otherwise. Returns the world position of every node. */
  solve(effectors, settings = {}) {
    const entries = Object.entries(effectors).map(([name, one]) => [this.name(name), { reachT: 1, ...one }]);
    const body = bodySchema.parse({
      kind: 'body',
      name: 'body',
      effectors: Object.fromEntries(entries),
      ...settings,
    });
    return this.#joints({ ...this.doc, rig: { ...this.doc.rig, constraints: [body] } });
  }

  at(joints, name) {
    return joints[this.node(name)];
  }

  /** A point up to `reach` body heights from an FK joint, along each axis. */
  near(name, reach) {
    return Array.from(vec3d.add(this.at(this.fk, name), pointFrom(this.next, reach * this.height)));
  }

  /** A point that is `distance` body heights from an FK joint. */
  far(name, distance = 0.9) {
    const direction = vec3d.normalize(pointFrom(this.next));
    return Array.from(vec3d.addScaled(this.at(this.fk, name), direction, distance * this.height));
  }

  /** Distances below are in body heights. */
  miss(joints, name, point) {
    return vec3d.distance(this.at(joints, name), point) / this.height;
  }

  /** The most that any node which passes `test` differs between two poses. */
  moved(a, b, test = () => true) {
    return (
      Math.max(...a.map((point, node) => (test(node) ? vec3d.distance(point, b[node]) : 0))) / this.height
    );
  }

  /** What is left of the change from `at(from)` to `at(to)` after halving toward its larger part 24 times. */
  largestJump(at, from, to) {
    let [first, last] = [at(from), at(to)];
    for (let i = 0; i < 24; i++) {
      const middle = at((from + to) / 2);
      if (this.moved(first, middle) > this.moved(middle, last)) [to, last] = [(from + to) / 2, middle];
      else [from, first] = [(from + to) / 2, middle];
    }
    return this.moved(first, last);
  }

  within(name) {
    return (node) => isWithin(this.skeleton, this.node(name), node);
  }

  get lowerBody() {
    return (node) =>
      node === this.roles.hips || this.within('leftHip')(node) || this.within('rightHip')(node);
  }

  #joints(doc) {
    return poseAt(doc, this.moment).world.map((matrix) => Array.from(mat4d.getTranslation(matrix)));
  }
}
