// Preloaded into server-everything, which would listen on every interface, and cannot pick a free port.
import { Server } from "node:net";

const listen = Server.prototype.listen;

Server.prototype.listen = function () {
  this.once("listening", () => {
    const { port } = /** @type {import("node:net").AddressInfo} */ (this.address());
    console.error(`listening on 127.0.0.1:${port}`);
  });
  return Reflect.apply(listen, this, [0, "127.0.0.1"]);
};
