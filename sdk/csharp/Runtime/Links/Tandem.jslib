// The browser's WebSocket, for BrowserNetwork.cs.
var TandemLibrary = {
  $TandemSockets: { last: 0, all: {} },

  TandemSocketOpen: function (url, subprotocol) {
    var entry = { messages: [], ended: false };
    try {
      entry.socket = new WebSocket(UTF8ToString(url), UTF8ToString(subprotocol));
      entry.socket.binaryType = "arraybuffer";
      entry.socket.onmessage = function (event) { entry.messages.push(new Uint8Array(event.data)); };
      entry.socket.onclose = entry.socket.onerror = function () { entry.ended = true; };
    } catch (error) {
      console.error(error);
      entry.ended = true;
    }
    TandemSockets.all[++TandemSockets.last] = entry;
    return TandemSockets.last;
  },

  TandemSocketEnded: function (handle) { return TandemSockets.all[handle].ended ? 1 : 0; },

  // A message that is too long comes as an empty one, which the link refuses.
  TandemSocketTake: function (handle, into, room) {
    var message = TandemSockets.all[handle].messages.shift();
    if (!message) return -1;
    if (message.length > room) return 0;
    HEAPU8.set(message, into);
    return message.length;
  },

  TandemSocketSend: function (handle, bytes, offset, count) {
    var socket = TandemSockets.all[handle].socket;
    if (socket.readyState === 1) socket.send(HEAPU8.slice(bytes + offset, bytes + offset + count));
  },

  TandemSocketClose: function (handle) {
    var socket = TandemSockets.all[handle].socket;
    if (socket) socket.close(1000);
    delete TandemSockets.all[handle];
  },
};

autoAddDeps(TandemLibrary, "$TandemSockets");
mergeInto(LibraryManager.library, TandemLibrary);
