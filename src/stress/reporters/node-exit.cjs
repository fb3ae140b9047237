// A test that exits with 0 before its file has reported anything would leave no trace.
process.on("exit", (code) => {
  Error.stackTraceLimit = Infinity;
  if (code === 0 && /process\.exit [^]* Test\.run /.test(String(new Error().stack))) {
    process.stderr.write("A test called process.exit(0), so the rest of its file did not run.\n");
    process.exitCode = 1;
  }
});
