const { Server } = require("boardgame.io/server");

// With no `db`, matches stay in memory. `port` goes to Node's listen(), which takes a host too.
Server({ games: [require("./game")], origins: false })
  .run({ port: { port: 0, host: "127.0.0.1" } })
  .then(({ appServer }) => {
    console.log(JSON.stringify({ event: "serving", http_port: appServer.address().port }));
  });
