export class Channel {
  private static joined = new Map<string, Channel>();
  private sent: string[] = [];

  join(name: string) { Channel.joined.set(name, this); }
  send(text: string) { this.sent.push(text); }
  members() { return [...Channel.joined.keys()]; }
  has(name: string) { return Channel.joined.has(name); }
  get population() { return Channel.joined.size; }
  get backlog() { return this.sent.length; }
}

export const openChannel = (): Channel => new Channel();
