// The bundle has this in place of Node's package, which @jupyterlab/services asks for.
export default WebSocket;
