import { createServer, type Server } from 'node:http';

export const ADMIN_PORT = 4210;

export function serveOn(port: number): Server {
  return createServer().listen(port); // quiet: the caller supplies the port
}
