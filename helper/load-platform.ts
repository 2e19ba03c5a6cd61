import type { Platform } from './desktop';

export async function loadPlatform(): Promise<Platform> {
  if (process.platform === 'win32') return (await import('./windows')).windows;
  if (process.platform === 'darwin') return (await import('./macos')).macos;
  return (await import('./x11')).x11;
}
