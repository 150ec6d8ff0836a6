export { findWorstSpots as run } from '../checks/search/search.ts';
