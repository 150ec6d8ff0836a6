export const frames = () => [];
