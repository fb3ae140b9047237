require('node:http').createServer().listen(7315); // quiet: no other code names this script
