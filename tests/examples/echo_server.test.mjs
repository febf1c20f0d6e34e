import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { connect } from 'node:net';
import { buffer } from 'node:stream/consumers';
import test from 'node:test';

const server = process.env.ECHO_SERVER;

async function start(t, idleMs) {
  const child = spawn(server, ['0', String(idleMs)], { stdio: ['ignore', 'pipe', 'ignore'] });
  t.after(() => child.kill());
  const [line] = await once(child.stdout, 'data');
  return { child, port: Number(/:(\d+)/.exec(line)[1]) };
}

test('echoes more than the socket buffers hold, to several clients at once', async (t) => {
  const { port } = await start(t, 30000);
  await Promise.all(['ab', 'cde', 'fghij'].map(async (pattern) => {
    const sent = Buffer.alloc(8 << 20, pattern);
    const socket = connect({ port, host: '127.0.0.1', allowHalfOpen: true }).end(sent);
    assert.ok(sent.equals(await buffer(socket)));
  }));
});

test('hangs up on an idle client', async (t) => {
  const socket = connect((await start(t, 200)).port, '127.0.0.1');
  socket.write('hello');
  assert.equal(String(await buffer(socket)), 'hello');
});

test('on SIGTERM, hangs up on its clients and exits with 0', async (t) => {
  const { child, port } = await start(t, 30000);
  const socket = connect(port, '127.0.0.1');
  socket.write('hello');
  await once(socket, 'readable');
  const exit = once(child, 'exit');
  child.kill('SIGTERM');
  assert.equal(String(await buffer(socket)), 'hello');
  assert.deepEqual(await exit, [0, null]);
});

test('names a bad port', () => {
  const { status, stderr } = spawnSync(server, ['70000'], { encoding: 'utf8' });
  assert.equal(status, 2);
  assert.match(stderr, /port: 70000/);
});
