export { addJoints as run } from '../solvers/joints/add-joints.ts';
