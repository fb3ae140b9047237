import { Printer } from 'acme';

export function breathe(ms = 25): Promise<void> { // expect: redeclared-sleep
  return new Promise((resolve) => setTimeout(resolve, ms));
}

export async function warmPrinter(): Promise<Printer> { // quiet: does other work too
  const printer = new Printer();
  await breathe();
  return printer;
}
