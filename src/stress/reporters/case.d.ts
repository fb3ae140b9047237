/** One entry of the list that each reporter here writes, in the order in which the tests ran. */
interface Case {
  file: string;
  name: string;
  status: "passed" | "retried" | "failed" | "skipped";
  message?: string;
  ms?: number;
}
