"""The server of `gallite gl` for the GPU that GALLITE_TARGET names, under good and bad clients."""

import os
import random
import struct
import unittest
from pathlib import Path

import client as c
from client import DRAWN, Client, ServerTest, children, creation, order, textured, transfer
from peers import GET, PUT, SUBMIT, VERSION, piece, submit, words

FULL = os.environ.get("GALLITE_FULL") == "1"

# Resource 1 is a texture of 4 by 4, and resource 2 a fence.
MALFORMED = [
    (words(0, 99), "there is no request 99"),
    (words(1, VERSION, 1), "too old"),
    (words(70000, SUBMIT), "must be at most 66560"),
    (words(1, SUBMIT, 5 << 16 | c.DRAW), "its submit has 0 left"),
    (submit(order(25)), "command 25 was not offered"),
    (submit(order(c.DRAW, 0, 3)), "command 8 cannot have 2 words"),
    (submit(order(c.VERTEX_BUFFERS, 0, 0)), "command 6 cannot have 2 words"),
    (submit(order(c.VERTEX_BUFFERS, *[0] * 99)), "command 6 cannot have 99 words"),
    (submit(order(c.SET_CONTEXT, 5)), "there is no context 5"),
    (submit(order(c.CREATE_CONTEXT, 1)), "a new context cannot have the handle 1"),
    (submit(order(30, 1), order(c.BIND_SHADER, 0, 0)), "comes before any context"),
    (submit(order(c.CREATE, 9, of=12)), "there is no type of object 12"),
    (submit(order(c.CREATE, 9, 0, of=c.BLEND)), "a blend state cannot have 2 words"),
    (submit(order(c.CREATE, 9, 7, c.RGBA, 0, 0, of=c.SURFACE)), "there is no resource 7"),
    (submit(order(c.CREATE, 9, 2, c.RGBA, 0, 0, of=c.SURFACE)), "neither a buffer nor a texture"),
    (submit(order(c.CREATE, 9, 1, c.RGBA, 0, 0, of=c.SURFACE), order(c.BIND, 9, of=c.BLEND)),
     "there is no blend state 9"),
    (submit(order(c.FRAMEBUFFER, 3, 0, 0)), "counts 3 colours, and names 1"),
    (submit(order(c.DRAW, 0, 3, 4, 1, *[0] * 8)), "has no index buffer"),
    (submit(piece(b"FRAG\nEND\0"), order(c.BIND_SHADER, 7, 0)), "cannot be bound to stage 0"),
    (submit(order(c.CREATE, 9, 0, 4, 2, of=c.QUERY), order(c.QUERY_RESULT, 9, 0)), "has no room"),
    (creation(1, c.BUFFER, 64, 4), "a new resource cannot have the handle 1"),
    (transfer(PUT, 1, 1, level=40), "has no level 40"),
    (transfer(PUT, 1, 5), "lies outside resource 1"),
    (transfer(GET, 1, 2, x=0xffffffff), "lies outside resource 1"),
    (transfer(GET, 1, 4, 4, offset=4), "lies outside the memory of resource 1"),
    (transfer(GET, 1, 1, offset=0xfffffffe), "lies outside the memory of resource 1"),
]


def damage(commands, rng):
    """Changes a word. A draw keeps its counts, since a long one is no fault."""
    at = rng.randrange(len(commands))
    values = list(struct.unpack(f"{len(commands[at]) // 4}I", commands[at]))
    kept = (2, 5) if values[0] & 0xff == c.DRAW else ()
    place = rng.choice([i for i in range(len(values)) if i not in kept])
    values[place] = rng.choice([0, 1, 5, 0x7fffffff, 0x80000000, 0xffffffff, values[place] + 1,
                                values[place] ^ 1 << rng.randrange(32)]) & 0xffffffff
    return [*commands[:at], words(*values), *commands[at + 1:]]


class Clients(ServerTest):
    def setUp(self):
        super().setUp()
        self.start_server()

    def test_a_malformed_message_ends_its_connection_only(self):
        with Client(self.address) as bystander:
            for message, _ in MALFORMED:
                with Client(self.address) as client:
                    client.create(c.TEXTURE_2D, c.RGBA, 4, 4)
                    client.create(c.BUFFER, 64, 8, bind=c.CUSTOM, layers=0)
                    client.end.sendall(message)
                    self.assertFalse(client.is_served(), message)
            self.assertEqual(bystander.frame(), DRAWN)
        errors = self.stop_server(0)
        self.assertEqual(len(errors), len(MALFORMED))
        for error, (_, reason) in zip(errors, MALFORMED):
            self.assertRegex(error, "^<vtest client>: error: .*" + reason)

    def test_a_client_may_die_anywhere(self):
        unfinished = submit(order(c.CLEAR, 4, *[0] * 7))
        with Client(self.address) as bystander:
            for cut in range(0, len(unfinished), 5):
                with Client(self.address) as client:
                    client.frame(edit=lambda commands: commands[:-10])  # leaves its objects
                    client.end.sendall(creation(99, c.BUFFER, 64, 4) + unfinished[:cut])
            self.assertEqual(bystander.frame(), DRAWN)
        self.assertEqual(self.stop_server(0), [])

    def test_no_damaged_frame_kills_its_process(self):
        rng = random.Random(1)
        outcomes = set()
        for _ in range(3000 if FULL else 100):
            with Client(self.address) as client:
                outcomes.add(client.frame(edit=lambda commands: damage(commands, rng)))
        self.assertLess({None, DRAWN}, outcomes)
        self.assertNotRegex("".join(self.stop_server(1)), "model has reported")

    def test_a_refused_shader_is_reported_once_and_fails_the_run(self):
        bitwise = textured(1).replace("ADD", "XOR")
        with Client(self.address) as client:
            for shader in ["FRAG\nNONSENSE\n", bitwise] * 3:
                self.assertEqual(client.frame(shader)[0], b"\0\0\xff\xff")
            self.assertEqual(client.frame(), DRAWN)
        errors = self.stop_server(1)
        self.assertEqual(len(errors), 2, errors)
        self.assertRegex(errors[0], r"a shader is refused: \w+\.frag\.in\.tgsi:2:1: error: ")
        self.assertRegex(errors[1], r"\w+\.frag\.in\.tgsi:9:\d+: error: ")

    def test_a_refused_resource_is_the_programs_to_handle(self):
        with Client(self.address) as client:
            self.assertIsNone(client.create(c.TEXTURE_2D, c.RGBA, 1 << 20, size=4)[1])
            self.assertEqual(client.frame(), DRAWN)
        self.assertRegex("".join(self.stop_server(0)), "warning: .*GL_OUT_OF_MEMORY")

    def test_the_socket_is_private_to_its_user(self):
        self.assertEqual(Path(self.address).parent.stat().st_mode & 0o077, 0)
        self.assertEqual(os.listdir(self.folder / "tmp"), [])


def holdings(pid):
    """Kilobytes of its own memory, mappings, and descriptors."""
    process = Path(f"/proc/{pid}")
    sizes = dict(line.split()[:2] for line in (process / "smaps_rollup").read_text().splitlines())
    return (int(sizes["Anonymous:"]) + int(sizes["Pss_Shmem:"]),
            len((process / "maps").read_text().splitlines()), len(os.listdir(process / "fd")))


class FlatMemory(ServerTest):
    def setUp(self):
        super().setUp()
        for option in "quarantine_size_mb", "thread_local_quarantine_size_kb":
            self.environment["ASAN_OPTIONS"] += f":{option}=0"
        self.start_server()

    def assert_flat(self, pid, step, warm_up, count):
        for number in range(warm_up):
            step(number)
        before = holdings(pid)
        for number in range(count):
            step(warm_up + number)
        after = holdings(pid)
        print(f"{self.id()}: {before} and {after} after {count}")
        for old, new, slack in zip(before, after, (256, 32, 1)):
            self.assertLessEqual(new, old + slack)

    def test_over_connections(self):
        def connect(number):
            with Client(self.address) as client:
                self.assertEqual(client.frame(), DRAWN)

        with Client(self.address) as first:
            self.assert_flat(first.listener(), connect, 10, 1000 if FULL else 50)
            self.assertLess(len(children(first.listener())), 10)
        self.assertEqual(self.stop_server(0), [])

    def test_over_frames_that_each_have_new_shaders_and_resources(self):
        def draw(number):
            self.assertEqual(client.frame(textured(1 + number)), DRAWN)

        with Client(self.address) as client:
            worker = max(children(client.listener()), key=start_time)
            self.assert_flat(worker, draw, 300, 10000 if FULL else 500)  # 256 variants are cached
        self.assertEqual(self.stop_server(0), [])


def start_time(pid):
    return int(Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[19]), pid


if __name__ == "__main__":
    unittest.main()
