// Preloaded in one extra run. Writes the process's peak resident size, in KiB, where the benchmark will read it.
process.on('exit', () =>
  require('node:fs').writeFileSync(process.env.PEAK_FILE, String(process.resourceUsage().maxRSS)),
);
