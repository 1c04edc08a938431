// The build without Redis, which Octokit's plugins use too, ships no types for this path.
declare module 'bottleneck/light.js' {
  export { default } from 'bottleneck';
}
