import { describe, expect, test } from 'vitest';
import { vec3d } from 'wgpu-matrix';
import { openPath } from '../src/cli/files.ts';
import { EFFECTORS } from '../src/constraints/body/settings.ts';
import { angleBetween } from '../src/math/direction.ts';
import { distanceToSegment } from '../src/math/geometry.ts';
import { Puppet } from './support/body.ts';
import { pointFrom } from './support/posing.ts';
import { forSeeds } from './support/rigs.ts';
import { BUILT_IN_PATH, corpusPath, hasShared } from './support/shared.ts';

const REAL = [
  'Knight.glb',
  'Mannequiny.glb',
  'UnrealNamesMannequin.glb',
  'AnimationLibrary_Godot_Standard.gltf',
  'Godette.vrm',
  'Mannequin-mixamo-names-cm.glb',
  'CesiumMan.glb',
];

/** Under a bone that a clip squashes, a child's length changes as it turns, and the rules hold only to within that. */
async function openUnscaled(path) {
  const doc = await openPath(path);
  const clips = doc.clips.map((clip) => ({
    ...clip,
    tracks: clip.tracks.filter((track) => track.path !== 'scale'),
  }));
  return { ...doc, clips };
}

const CHARACTERS = await Promise.all(
  [BUILT_IN_PATH, ...(hasShared ? REAL.map(corpusPath) : [])].map(openUnscaled),
);
/** In body heights: what counts as not moving, and as arriving. */
const STILL = 1e-5;
const THERE = 1e-4;
const RANKS = [['hips'], ['chest'], ['Shoulder', 'head', 'Knee'], ['Elbow', 'Ankle'], ['Wrist']];
const PINNED = { leftAnkle: { pull: 1 }, rightAnkle: { pull: 1 } };

const pick = (next, list) => list[Math.floor(next() * list.length)];
const anyEffectors = (puppet, more = () => ({})) =>
  Object.fromEntries(
    EFFECTORS.filter(() => puppet.next() < 0.35).map((name) => {
      const [reachT, pull, resist] = [0, 1, 2].map(() => pick(puppet.next, [0, 1, puppet.next()]));
      return [name, { position: puppet.near(name, 0.2), reachT, pull, resist, ...more(name) }];
    }),
  );

describe.each(CHARACTERS.map((doc) => [doc.model.name, doc]))('%s', (_, doc) => {
  const rule = (title, check, runs = 25) =>
    test(title, () => forSeeds(runs, (next) => check(new Puppet(doc, next), next)));

  rule('1. targets at the FK pose return it, and no bone ever changes length', (p) => {
    const atRest = anyEffectors(p, (name) => ({ position: p.at(p.fk, name), reachR: p.next() }));
    expect(p.moved(p.solve(atRest), p.fk)).toBeLessThan(STILL);
    const posed = p.solve(
      anyEffectors(p, () => ({ rotation: pointFrom(p.next, 40), reachR: p.next() })),
      { gravity: p.next() },
    );
    for (const bone of p.skeleton.bones.filter(
      (node) => node !== p.roles.hips && p.skeleton.parents[node] >= 0,
    )) {
      const [before, after] = [p.fk, posed].map((joints) =>
        vec3d.distance(joints[bone], joints[p.skeleton.parents[bone]]),
      );
      expect(Math.abs(after - before) / p.height).toBeLessThan(STILL);
    }
  });

  rule('2. without Reach, Pull does nothing', (p) => {
    expect(p.moved(p.solve(anyEffectors(p, () => ({ reachT: 0, pull: 1 }))), p.fk)).toBeLessThan(STILL);
  });

  rule("3. without Pull, a limb's effector moves only that limb", (p, next) => {
    const [name, top] = pick(next, [
      ['Wrist', 'Shoulder'],
      ['Elbow', 'Shoulder'],
      ['Ankle', 'Hip'],
      ['Knee', 'Hip'],
    ]);
    const posed = p.solve({ [name]: { position: p.far(name) } });
    expect(p.moved(posed, p.fk, (node) => !p.within(top)(node))).toBeLessThan(STILL);
    expect(p.moved(posed, p.fk)).toBeGreaterThan(1e-3);
  });

  rule(
    '4. with full Pull and free hips a wrist arrives anywhere, and so do two that move alike',
    (p, next) => {
      const position = p.near(pick(next, ['Wrist', 'Shoulder']), pick(next, [0.02, 0.3, 3]));
      expect(p.miss(p.solve({ Wrist: { position, pull: 1 } }), 'Wrist', position)).toBeLessThan(THERE);
      const offset = pointFrom(next, p.height * pick(next, [0.1, 0.5, 2]));
      const [left, right] = ['leftWrist', 'rightWrist'].map((name) =>
        Array.from(vec3d.add(p.at(p.fk, name), offset)),
      );
      const both = p.solve({
        leftWrist: { position: left, pull: 1 },
        rightWrist: { position: right, pull: 1 },
      });
      expect(Math.max(p.miss(both, 'leftWrist', left), p.miss(both, 'rightWrist', right))).toBeLessThan(
        THERE,
      );
    },
    60,
  );

  rule('5. Reach aims at that share of the way, and every slider is continuous, through 0 too', (p, next) => {
    const [position, reachT] = [p.far('Wrist'), 0.1 + 0.9 * next()];
    const aimed = vec3d.lerp(p.at(p.fk, 'Wrist'), position, reachT);
    expect(p.miss(p.solve({ Wrist: { position, reachT, pull: 1 } }), 'Wrist', aimed)).toBeLessThan(THERE);

    const effectors = { ...anyEffectors(p), leftWrist: { position: p.far('leftWrist', 0.5), pull: 1 } };
    const [name, slider] = [
      pick(next, Object.keys(effectors)),
      pick(next, ['reachT', 'pull', 'pull', 'resist', 'reachR', 'gravity', 'handPullHips']),
    ];
    const at = (value) =>
      slider === 'gravity' || slider === 'handPullHips'
        ? p.solve(effectors, { [slider]: value })
        : p.solve({ ...effectors, [name]: { ...effectors[name], [slider]: value } });
    expect(p.largestJump(at, 0, 1), `${slider} of ${name}`).toBeLessThan(1e-3);
  });

  rule(
    "6. a wrist's or ankle's Pull closes that share of the gap, and no other's widens its own",
    (p, next) => {
      const [name, pull] = [pick(next, ['Wrist', 'Ankle']), next()];
      const position = p.far(name, 1.2);
      const gap = (one, to, value) => p.miss(p.solve({ [one]: { position: to, pull: value } }), one, to);
      expect(Math.abs(gap(name, position, pull) - (1 - pull) * gap(name, position, 0))).toBeLessThan(THERE);
      const other = pick(next, ['hips', 'chest', 'head', 'Shoulder', 'Elbow', 'Knee']);
      const to = p.near(other, 0.3);
      const gaps = [0, 0.25, 0.5, 0.75, 1].map((value) => gap(other, to, value));
      expect(Math.max(...gaps.slice(1).map((one, i) => one - gaps[i])), other).toBeLessThan(THERE);
    },
  );

  rule('7. the doorknob: with the hips pinned, a pulling wrist leans the upper body alone', (p) => {
    const position = p.far('Shoulder');
    const [loose, pulled] = [0, 1].map((pull) => p.solve({ Wrist: { position, pull }, hips: { pull: 1 } }));
    expect(p.moved(pulled, p.fk, p.lowerBody)).toBeLessThan(STILL);
    expect(p.miss(pulled, 'Wrist', position)).toBeLessThan(p.miss(loose, 'Wrist', position));
  });

  rule('8. a hand that may not pull the hips leaves the lower body still', (p) => {
    const posed = p.solve(
      { Wrist: { position: p.far('Shoulder'), pull: 1 } },
      { handPullHips: { [p.side]: 0 } },
    );
    expect(p.moved(posed, p.fk, p.lowerBody)).toBeLessThan(STILL);
  });

  rule("9. the hips' Pull takes back that share of their displacement", (p, next) => {
    const [position, pull, name] = [p.near('hips', 0.05), next(), pick(next, ['Wrist', 'Ankle'])];
    const others = { [name]: { position: p.far(name, 1.2), pull: 1 } };
    const [free, held] = [0, pull].map((value) => p.solve({ ...others, hips: { position, pull: value } }));
    expect(p.miss(held, 'hips', vec3d.lerp(p.at(free, 'hips'), position, pull))).toBeLessThan(STILL);
  });

  rule('10. elbows, shoulders, head and chest never move the hips or legs', (p) => {
    const upper = Object.entries(anyEffectors(p)).filter(([name]) => /Elbow|Shoulder|head|chest/.test(name));
    const posed = p.solve({ ...Object.fromEntries(upper), head: { position: p.far('head'), pull: 1 } });
    expect(p.moved(posed, p.fk, p.lowerBody)).toBeLessThan(STILL);
  });

  rule(
    '11. ankles drag the body unless a higher rank pulls, and planted feet hold against the wrists',
    (p, next) => {
      const Ankle = { position: p.far('Ankle', 1.2), pull: 1 };
      const dragged = p.solve({ Ankle });
      expect(p.miss(dragged, 'Ankle', Ankle.position)).toBeLessThan(THERE);
      expect(p.miss(dragged, 'head', p.at(p.fk, 'head'))).toBeGreaterThan(0.1);
      const held = p.solve({ Ankle, [pick(next, RANKS.slice(0, 3).flat())]: { pull: 1 } });
      expect(p.miss(held, 'hips', p.at(p.fk, 'hips'))).toBeLessThan(STILL);
      const planted = p.solve({ ...PINNED, Wrist: { position: p.far('Wrist', 2 * next()), pull: 1 } });
      for (const ankle of Object.keys(PINNED))
        expect(p.miss(planted, ankle, p.at(p.fk, ankle))).toBeLessThan(THERE);
    },
  );

  rule('12. knees never move the hips or the upper body', (p) => {
    const posed = p.solve({ Knee: { position: p.far('Knee'), pull: 1 } });
    expect(p.moved(posed, p.fk, (node) => !p.within('Hip')(node))).toBeLessThan(STILL);
  });

  rule(
    '13. an effector at full Pull is never displaced by one farther from the hips',
    (p, next) => {
      const rank = Math.floor(next() * (RANKS.length - 1));
      const name = p.name(pick(next, RANKS[rank]));
      const lower = pick(next, RANKS.slice(rank + 1).flat()).replace(
        /^[A-Z]/,
        (letter) => pick(next, ['left', 'right']) + letter,
      );
      const first = { [name]: { position: p.near(name, 0.1), pull: 1 } };
      const both = p.solve({ ...first, [lower]: { position: p.far(lower), pull: 1 } });
      expect(p.miss(both, name, p.at(p.solve(first), name)), `${name} by ${lower}`).toBeLessThan(THERE);
    },
    80,
  );

  rule('14. a joint that resists keeps its angle, and the body makes up the distance', (p, next) => {
    const [top, joint, tip] = pick(next, [
      ['Shoulder', 'Elbow', 'Wrist'],
      ['Hip', 'Knee', 'Ankle'],
    ]);
    const position = p.far(tip, 1.5);
    const posed = p.solve({ [tip]: { position, pull: 1 }, [joint]: { reachT: 0, resist: 1 } });
    const angle = (joints) =>
      angleBetween(...[top, tip].map((end) => vec3d.subtract(p.at(joints, end), p.at(joints, joint))));
    expect(angle(posed)).toBeCloseTo(angle(p.fk), 2);
    expect(p.miss(posed, tip, position)).toBeLessThan(THERE);
  });

  rule('15. gravity keeps the hips over the feet, against the wrists', (p, next) => {
    const posed = p.solve(
      { ...(next() < 0.5 && PINNED), Wrist: { position: p.far('Wrist', 2 * next()), pull: 1 } },
      { gravity: 1 },
    );
    const [hips, left, right] = ['hips', 'leftAnkle', 'rightAnkle'].map((name) =>
      p.at(posed, name).with(1, 0),
    );
    expect(distanceToSegment(hips, left, right) / p.height).toBeLessThan(0.03);
  });

  rule('16. with floor contact, no hand or foot ends under the floor', (p, next) => {
    const name = pick(next, ['Wrist', 'Ankle']);
    const posed = p.solve(
      { [name]: { position: p.near(name, 0.3).with(1, -p.height * next()), pull: next() } },
      { floorContact: true },
    );
    for (const tip of ['leftWrist', 'rightWrist', 'leftAnkle', 'rightAnkle'])
      expect(p.at(posed, tip)[1]).toBeGreaterThanOrEqual(0);
  });

  rule(
    'a goal that is still gives a still pose, and one that moves smoothly gives smooth motion',
    (p, next) => {
      const pins = pick(next, [{}, PINNED, { hips: { pull: 1 } }]);
      const [shoulder, wrist] = [p.at(p.fk, 'Shoulder'), p.at(p.fk, 'Wrist')];
      // Outward, clear of the jumps where the goal crosses the shoulder or lies behind it.
      const end = vec3d.add(
        vec3d.lerp(shoulder, wrist, 3),
        pointFrom(next, 0.6 * vec3d.distance(shoulder, wrist)),
      );
      const at = (t) =>
        p.solve({ ...pins, Wrist: { position: Array.from(vec3d.lerp(wrist, end, t)), pull: 1 } });
      const poses = Array.from({ length: 101 }, (__, i) => at(i / 100));
      expect(at(0.5)).toEqual(poses[50]);
      const steps = poses.slice(1).map((pose, i) => p.moved(pose, poses[i]));
      const worst = steps.indexOf(Math.max(...steps));
      expect(steps[worst]).toBeLessThan(0.05);
      expect(p.largestJump(at, worst / 100, (worst + 1) / 100)).toBeLessThan(1e-4);
    },
    8,
  );
});
