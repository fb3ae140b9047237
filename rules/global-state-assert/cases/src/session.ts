export class Session {
  static open = new Set<string>();
}
