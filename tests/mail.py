"""A real SMTP server on a free loopback port."""

import socket
from contextlib import contextmanager
from email import message_from_bytes, policy

from aiosmtpd.controller import Controller


class Mailbox:
    def __init__(self):
        self.messages, self.is_refusing, self.url = [], False, ""

    async def handle_DATA(self, server, session, envelope):
        if self.is_refusing:
            return "451 Try again later"
        self.messages.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"


@contextmanager
def mail_server():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    server = Controller(mailbox := Mailbox(), "127.0.0.1", port, server_hostname="localhost")
    mailbox.url = f"mailto://127.0.0.1:{port}?from=assistant@garage.test&to=desk@garage.test"
    server.start()
    try:
        yield mailbox
    finally:
        server.stop()
