"""The load generator.

It shares a machine with the servers, so it speaks just enough HTTP/2 and WebSocket on bare
sockets: a stock gRPC client costs about as much for a message as the server does. Owning the
sockets also gives it the kernel's arrival times, which its own delays cannot touch.
"""
