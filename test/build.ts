import { execSync } from 'node:child_process';

/** Workers and the command line run from the built code. Types are checked apart, by `npm run typecheck`. */
export default function build() {
  execSync('npx tsc --noCheck', { stdio: 'inherit' });
}
