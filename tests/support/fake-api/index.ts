/**
 * A strict fake of the Messages API: real HTTP and SSE on loopback, no CORS headers, and a 400 for what the real
 * API is documented to reject. It does not depend on Jest.
 *
 *     const api = await startFakeApi();               // give the product api.url and api.key
 *     api.reply(thinking('Look first.'), toolUse('read', { path: 'a.md' }));   // answers one request
 *     api.reply('It says hello.');                    // a string is a text block
 *     api.reply(async (request) => `Got ${request.toolResults[0].text}`);      // computed from the request
 *     api.always((request) => [text(request.userText)]);                       // whenever the queue is empty
 *     ...
 *     expect(api.lastToolResults()).toMatchObject([{ name: 'read', isError: false }]);
 *     expect(api.rejections).toEqual([]);
 *     await api.close();                              // throws if a request was unscripted or a script threw
 *
 * Blocks   text(...), thinking(...), redactedThinking(), toolUse(name, input, id?), computer(action, input?),
 *          brokenToolUse(name, json), webSearch(query, [{ url, title }] | errorCode),
 *          pendingSearch(query) and, in the next reply, searchResults([...])
 * Citing   text('It rains.', citeWeb(url))
 * Ending   stop('max_tokens'), refusal(explanation), usage({ output_tokens: 9 }). Without stop(), the reason is
 *          tool_use, pause_turn or end_turn, as the blocks imply.
 * Timing   pace({ chars, ms }), wait(ms), and hold():
 *              const gate = hold();
 *              api.reply(text('Half', gate, ' and the rest.'));
 *              await gate.reached; ...; gate.release();
 * Faults   httpError(429, { headers: { 'retry-after': '1' } }), errorEvent(), drop(), endEarly(), stall()
 *          Timing and faults go between blocks or inside text() and thinking(). Before the first block they come
 *          before the response's headers.
 * Replay   recorded(sse) sends a recording byte for byte; its opaque signatures are then accepted, unaltered.
 *
 * Seeing   api.requests: accepted requests, each { body, headers, receivedAt, usage, system, userText, toolResults,
 *          toolNames, wire, closed }; await api.request(n) for the nth, from 0; api.lastRequest;
 *          api.rejections: { status, message }; api.unplayed: replies still queued
 * Options  startFakeApi({ key: null, localModels: ['qwen3'], contextLimit: 5000 }); api.contextLimit can be set later.
 * OpenAI   The same server and scripts answer Chat Completions and Responses, by the rules of
 *          startFakeApi({ provider: 'gemini' }). A request's `sent` is then its own body, and `body` the equivalent.
 *
 * Tokens are estimated as a quarter of the UTF-8 bytes. Cache entries do not expire.
 */
export * from './script';
export { startFakeApi, type FakeApi, type FakeApiOptions } from './server';
export type { ReceivedRequest, ToolResult } from './received';
