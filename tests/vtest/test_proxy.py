"""The protocol and the proxy, between a mock client and a mock server."""

import os
import random
import socket
import struct
import subprocess
import unittest

from peers import (BUSY_WAIT, CREATE_RENDERER, CREATE_RESOURCE, CREATE_SHADER, GALLITE, GET,
                   GET_CAPS, GET_CAPS2, LATER_PIECE, PING, PUT, SUBMIT, UNREF, VERSION, MockedTest,
                   command, piece, receive, receive_commands, submit, words)

SHADER = b"""FRAG
DCL IN[0], GENERIC[0], PERSPECTIVE
DCL OUT[0], COLOR
DCL CONST[0..1]
DCL TEMP[0]
MUL TEMP[0], IN[0], CONST[0]
ADD OUT[0], TEMP[0], CONST[1]
END
\0"""
SET_SUB_CONTEXT = command(28, words(1))
RESOURCE = words(11, CREATE_RESOURCE, 1, 0, 64, 0, 4, 1, 1, 1, 0, 0)  # and then its size

MALFORMED = [
    (words(0, 2), "no request 2"),
    (words(0, 0xffffffff), "no request 4294967295"),
    (words(2, UNREF, 0, 0), "RESOURCE_UNREF has the length 2, which must be 1"),
    (words(65, CREATE_RENDERER), "at most 64"),
    (words(66561, SUBMIT), "at most 66560"),
    (words(0x40000001, SUBMIT, 0), "at most 66560"),
    (submit(words(28 | 2 << 16, 1)), "command 28 at word 0 has 2 words, but its submit has 1 left"),
    (submit(command(CREATE_SHADER, words(1, 1, 4, 0))), "has 4 words, and needs at least 5"),
    (submit(piece(SHADER, stage=6)), "shader 7 is of no known stage"),
    (submit(piece(SHADER, extent=0)), "empty or too long"),
    (submit(piece(SHADER, extent=LATER_PIECE - 1)), "empty or too long"),
    (submit(piece(SHADER, extent=8)), "more than it announced"),
    (submit(piece(b"", extent=8)), "no text"),
    (submit(piece(b"FRAG")), "does not end in NUL"),
    (submit(piece(SHADER, extra=[100])), "too many stream outputs"),
    (submit(piece(SHADER * 20, extra=[129])), "too many stream outputs"),
    (submit(piece(SHADER, extra=[0x7ffffffe])), "too many stream outputs"),
    (submit(piece(SHADER, LATER_PIECE | 4)), "has not begun"),
    (submit(piece(b"FRAG", 12), piece(b"FRAG", LATER_PIECE | 8)), "not go on where it stopped"),
    (submit(piece(b"FRAG", 12), piece(b"FRAG", 12)), "begins again"),
    (submit(*(piece(b"FRAG", 12, handle) for handle in range(33))), "shader 32 begins while"),
]


class Requests(MockedTest):
    def setUp(self):
        super().setUp()
        self.start_proxy()
        self.client, self.server = self.connect()

    def tearDown(self):
        self.client.close()
        self.finish(self.gallite, 0)

    def exchange(self, request, reply=b"", forwarded=None, relayed=None):
        forwarded, relayed = forwarded or request, relayed or reply
        self.client.sendall(request)
        self.assertEqual(receive(self.server, len(forwarded)), forwarded)
        self.server.sendall(reply)
        self.assertEqual(receive(self.client, len(relayed)), relayed)

    def test_the_handshake_holds_the_version_at_2(self):
        self.exchange(words(5, CREATE_RENDERER) + b"game\0")
        self.exchange(words(0, PING), words(0, PING))
        self.exchange(words(2, BUSY_WAIT, 0, 0), words(1, BUSY_WAIT, 0))
        self.exchange(words(1, VERSION, 4), words(1, VERSION, 2), forwarded=words(1, VERSION, 2))

    def test_only_the_name_changes_in_the_caps(self):
        def caps(name):
            return words(1377, 2) + b"a" * 696 + name.ljust(64, b"\0") + b"z" * 616

        for name in b"CPU", b"n" * 64:
            renamed = (b"gallite tgsi on " + name)[:63]
            self.exchange(words(0, GET_CAPS2), caps(name), relayed=caps(renamed))
        self.exchange(words(0, GET_CAPS), words(309, 1) + b"a" * 308)

    def test_a_put_counts_data_that_it_does_not_send(self):
        self.exchange(words(1034, PUT, *range(10)) + words(10, GET, *range(10)))

    def test_shared_memory_reaches_the_client(self):
        self.exchange(RESOURCE + words(4), forwarded=RESOURCE + words(4, 0, PING))
        with open(os.memfd_create("resource"), "wb", buffering=0) as memory:
            memory.write(b"same")
            socket.send_fds(self.server, [b"m"], [memory.fileno()])
        self.server.sendall(words(0, PING))
        _, [descriptor], _, _ = socket.recv_fds(self.client, 1, 2)
        self.addCleanup(os.close, descriptor)
        self.assertEqual(os.pread(descriptor, 9, 0), b"same")
        self.exchange(RESOURCE + words(0) + words(2, BUSY_WAIT, 0, 0), words(1, BUSY_WAIT, 0))

    def test_silence_about_a_resource_becomes_a_refusal(self):
        self.client.sendall(RESOURCE + words(4))
        self.assertEqual(receive(self.server, 60), RESOURCE + words(4, 0, PING))
        self.server.sendall(words(0, PING))
        self.assertEqual(socket.recv_fds(self.client, 9, 2)[:2], (b"\0", []))
        self.exchange(words(2, BUSY_WAIT, 0, 0), words(1, BUSY_WAIT, 1))

    def test_a_client_may_leave_at_any_point(self):
        self.exchange(words(2, BUSY_WAIT, 0, 1))
        client, server = self.connect()
        client.sendall(words(100, SUBMIT, 0))
        client.close()
        self.assertEqual(server.recv(1), b"")


class Shaders(MockedTest):
    def setUp(self):
        super().setUp()
        self.start_proxy("--save-shaders", "saved")

    def forwarded(self, *submits):
        client, server = self.connect()
        client.sendall(b"".join(submits))
        client.close()
        return receive_commands(server)

    def saved(self, suffix):
        [path] = (self.folder / "saved").glob("?" * 16 + suffix)
        return path.read_bytes() + b"\0"

    def test_a_shader_is_compiled_in_its_place(self):
        before, shader, after = self.forwarded(submit(SET_SUB_CONTEXT, piece(SHADER), words(99)))
        self.assertEqual((before, after), ((28, words(1)), (99, b"")))
        compiled = self.saved(".frag.out.tgsi")
        self.assertIn(b"MAD", compiled)
        self.assertEqual(self.saved(".frag.in.tgsi"), SHADER)
        expected = command(CREATE_SHADER, words(7, 1, len(compiled), len(compiled), 0) + compiled)
        self.assertEqual(command(*shader), expected)
        self.finish(self.gallite, 0)

    def test_pieces_of_two_shaders_are_joined_wherever_they_were_cut(self):
        rng = random.Random(1)
        whole = self.forwarded(submit(piece(SHADER, handle=1), piece(SHADER, handle=2)))
        for _ in range(20):
            cuts = [0, *sorted(rng.sample(range(4, len(SHADER), 4), rng.randint(1, 6))), None]
            submits = [submit(piece(SHADER[at:end], LATER_PIECE | at if at else len(SHADER),
                                    handle))
                       for at, end in zip(cuts, cuts[1:]) for handle in (1, 2)]
            self.assertEqual(self.forwarded(*submits), whole)
        self.finish(self.gallite, 0)

    def test_a_long_shader_is_cut_and_its_stream_outputs_lead(self):
        text = (b"VERT\nDCL IN[0]\nDCL OUT[0], POSITION\nDCL TEMP[0]\nMOV TEMP[0], IN[0]\n"
                + b"MAD TEMP[0],TEMP[0],TEMP[0].yzwx,IN[0]\n" * 15000
                + b"MOV OUT[0], TEMP[0]\nEND\0")
        outputs, step = (1, 4, 0, 0, 0, 0x1000, 0), 200000
        pieces = self.forwarded(submit(piece(text[:step], len(text), stage=0, extra=outputs)), *(
            submit(piece(text[at:at + step], LATER_PIECE | at, stage=0))
            for at in range(step, len(text), step)))

        compiled, joined = self.saved(".vert.out.tgsi"), b""
        self.assertGreater(len(pieces), 2)
        for _, payload in pieces:
            extent = LATER_PIECE | len(joined) if joined else len(compiled)
            header = words(7, 0, extent, len(compiled), *((0,) if joined else outputs))
            self.assertEqual(payload[:len(header)], header)
            joined += payload[len(header):]
        self.assertEqual(joined, compiled + bytes(-len(compiled) % 4))
        self.finish(self.gallite, 0)

    def test_a_compute_shader_keeps_its_shared_memory(self):
        [(_, payload)] = self.forwarded(submit(piece(b"COMP\nEND\0", stage=5, extra=[4096])))
        self.assertEqual(struct.unpack_from("I4s", payload, 16), (4096, b"COMP"))
        self.finish(self.gallite, 0)

    def test_a_refused_shader_goes_nowhere_and_fails_the_run(self):
        wrong = SHADER.replace(b"ADD", b"ODD")
        self.assertEqual(self.forwarded(submit(piece(wrong)), submit(SET_SUB_CONTEXT)), [])
        self.assertEqual(self.saved(".frag.in.tgsi"), wrong)
        self.finish(self.gallite, 1, r"\w{16}\.frag\.in\.tgsi:7:1: error: .*ODD")

    def test_a_shader_that_cannot_be_saved_fails_the_run(self):
        (self.folder / "saved").rmdir()
        self.assertEqual(self.forwarded(submit(piece(SHADER))), [])
        self.finish(self.gallite, 1, r"saved/.*: error: cannot create")


class Faults(MockedTest):
    def assert_serves(self, client, server):
        client.sendall(words(1, UNREF, 5))
        self.assertEqual(receive(server, 12), words(1, UNREF, 5))
        client.close()

    def test_a_malformed_message_ends_only_its_connection(self):
        self.start_proxy()
        bystander = self.connect()
        for message, error in MALFORMED:
            with self.subTest(error):
                client, server = self.connect()
                client.sendall(message)
                self.assertEqual(server.recv(1), b"")
                report = self.gallite.stderr.readline()
                self.assertRegex(report, "^<vtest client>: error: .*" + error)
        self.assert_serves(*bystander)
        self.finish(self.gallite, 0)

    def test_mutated_streams_crash_nothing(self):
        self.start_proxy()
        rng = random.Random(2)
        for _ in range(100):
            first = piece(SHADER[:8], len(SHADER), extra=[1] * 7)
            message = bytearray(submit(SET_SUB_CONTEXT, first, piece(SHADER[8:], LATER_PIECE | 8)))
            message[rng.randrange(8, 100)] = rng.choice([0, 1, 4, 0x7f, 0x80, 0xff])
            client, server = self.connect()
            client.sendall(message)
            client.close()
            receive_commands(server)
        self.assert_serves(*self.connect())
        errors = self.gallite.communicate()[1]
        self.assertIn("<vtest client>", errors)
        self.assertNotRegex(errors, "Sanitizer|runtime error|has died")

    def assert_server_fault(self, request, reply, error, *options):
        self.start_proxy(*options)
        client, server = self.connect()
        client.sendall(request)
        receive(server, len(request))
        if reply is not None:
            server.sendall(reply)
            server.close()
        self.assertEqual(client.recv(1), b"")
        self.finish(self.gallite, 1, "^<vtest server>: error: .*" + error)

    def test_the_server_leaves(self):
        self.assert_server_fault(words(0, PING), b"", "closed the connection")

    def test_the_server_is_silent(self):
        self.assert_server_fault(words(0, PING), None, "not answered PING", "--timeout=1")

    def test_the_server_answers_nonsense(self):
        self.assert_server_fault(words(0, GET_CAPS2), words(0, 2), "has the length 0")

    def test_the_server_has_no_name(self):
        self.assert_server_fault(words(0, GET_CAPS2), words(309, 2) + bytes(308), "too old")

    def test_usage(self):
        for arguments in (["true"], ["-t", "tgsi"], ["-t", "ir", "true"],
                          ["-t", "tgsi", "--direct", "--save-shaders=x", "true"]):
            run = subprocess.run([GALLITE, "gl", *arguments], capture_output=True)
            self.assertEqual(run.returncode, 2, arguments)


if __name__ == "__main__":
    unittest.main()
