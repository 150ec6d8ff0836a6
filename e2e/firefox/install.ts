// Finds a Firefox that has WebGPU without a GPU, or installs one from conda-forge with Mesa's software Vulkan.
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { chosenBy, onPath, runInstaller } from '../../tests/support/programs.ts';

const PACKAGES = ['firefox>=157', 'mesa-lavapipe', 'libvulkan-loader', 'gtk3', 'alsa-lib'];
const INSTALLERS = ['micromamba', 'mamba', 'conda'];
const FOLDER = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'sinew', 'firefox');
/** Written last, so that an install that was cut off is made again. */
const FINISHED = join(FOLDER, 'installed');

function install() {
  const installer = INSTALLERS.flatMap(onPath).find(existsSync);
  if (!installer || process.platform !== 'linux')
    throw new Error(
      'Set FIREFOX_PATH to a Firefox that has WebGPU. On Linux, micromamba or conda on the PATH will also do.',
    );
  console.error(`Installing conda-forge's Firefox and software Vulkan in ${FOLDER}.`);
  runInstaller(
    installer,
    'create',
    '-y',
    '-q',
    '-p',
    FOLDER,
    '--override-channels',
    '-c',
    'conda-forge',
    ...PACKAGES,
  );
  writeFileSync(FINISHED, '');
}

/** The program, and the variables that it needs. */
export function findFirefox() {
  const chosen = chosenBy('FIREFOX_PATH');
  if (chosen) return { path: chosen, variables: {} };
  if (!existsSync(FINISHED)) install();
  const drivers = join(FOLDER, 'share', 'vulkan', 'icd.d');
  return {
    path: join(FOLDER, 'bin', 'FirefoxApp', 'firefox'),
    variables: {
      LD_LIBRARY_PATH: join(FOLDER, 'lib'),
      VK_ICD_FILENAMES: join(
        drivers,
        readdirSync(drivers).find((name) => name.startsWith('lvp')),
      ),
    },
  };
}
