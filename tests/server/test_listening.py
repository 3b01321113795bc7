import socket

from waitress import wasyncore
from waitress.server import create_server

from grader.server.listening import IdleClosingChannel


def test_a_connection_that_comes_as_an_idle_one_times_out_is_kept():
    sockets = {}
    server = create_server(lambda *_: [], map=sockets, host="127.0.0.1", port=0, threads=1)
    server.channel_class = IdleClosingChannel
    address = "127.0.0.1", int(server.effective_port)
    with socket.socket() as idle, socket.socket() as arriving:
        try:
            idle.connect(address)
            wasyncore.poll2(1, sockets)
            (channel,) = server.active_channels.values()
            channel.last_activity = server.next_channel_cleanup = 0
            arriving.connect(address)
            wasyncore.poll2(1, sockets)
            assert [each.addr for each in server.active_channels.values()] == [
                arriving.getsockname()
            ]
        finally:
            server.task_dispatcher.shutdown()
            wasyncore.close_all(sockets)
