import { createServer } from 'node:http';

createServer().listen(8080); // quiet: product code
