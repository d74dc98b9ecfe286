import type { Fields } from '../../engine/core/errors';

type Value = number | string;

export class PythonError extends Error {
  constructor(
    override readonly name: string,
    message = ''
  ) {
    super(message);
  }
}

export interface IPythonWorld {
  variables: Map<string, Value>;
  /** Sends a kernel message. */
  emit(type: string, content: Fields): void;
  /** Resolves once a test has opened this gate. Rejects on an interrupt. */
  waitFor(gate: string): Promise<void>;
  exit(): void;
}

/**
 * Runs the few kinds of Python line that tests need: `x = 1`, `x += 1`, `print(x)`,
 * `raise Name("why")`, `display(x, display_id="d")`, `update_display(x, display_id="d")`,
 * `clear_output()`, `wait_for("gate")`, `input("prompt")`, which waits for the
 * gate `input`, `exit()`, `pass`, and an expression of
 * integers, strings, names, `+`, `-`, `*` and `//`.
 */
export async function runPython(
  code: string,
  world: IPythonWorld,
  count: number
): Promise<void> {
  const lines = code
    .split('\n')
    .map(line => line.replace(/(^|\s)#[^"]*$/, '').trim())
    .filter(line => line && line !== 'pass');
  for (const [index, line] of lines.entries()) {
    const value = await runLine(line, world);
    if (value !== undefined && index === lines.length - 1) {
      world.emit('execute_result', {
        ...bundleOf(value),
        execution_count: count
      });
    }
  }
}

async function runLine(
  line: string,
  world: IPythonWorld
): Promise<Value | void> {
  const { variables } = world;
  const value = (text: string): Value => evaluate(text, variables);
  const [, name, plus, assigned] = /^(\w+) (\+?)= (.+)$/.exec(line) ?? [];
  if (name) {
    return void variables.set(
      name,
      value(plus ? `${name} + ${assigned}` : assigned)
    );
  }
  const [, error, why] = /^raise (\w+)(?:\("(.*)"\))?$/.exec(line) ?? [];
  if (error) {
    throw new PythonError(error, why);
  }
  const [, called, argument, id] =
    /^(\w+)\((.*?)(?:, display_id="(\w+)")?\)$/.exec(line) ?? [];
  switch (called) {
    case undefined:
      return value(line);
    case 'print':
      return world.emit('stream', {
        name: 'stdout',
        text: `${value(argument)}\n`
      });
    case 'display':
    case 'update_display':
      return world.emit(`${called}_data`, {
        ...bundleOf(value(argument)),
        transient: { display_id: id }
      });
    case 'clear_output':
      return world.emit('clear_output', { wait: false });
    case 'wait_for':
      return world.waitFor(String(value(argument)));
    case 'input':
      world.emit('input_request', { prompt: value(argument), password: false });
      return world.waitFor('input');
    case 'exit':
      return world.exit();
    default:
      throw new PythonError('NameError', `name '${called}' is not defined`);
  }
}

function bundleOf(value: Value): Fields {
  const text = typeof value === 'string' ? `'${value}'` : String(value);
  return { data: { 'text/plain': text }, metadata: {} };
}

function evaluate(text: string, variables: Map<string, Value>): Value {
  if (/^("[^"]*"|-?\d+)$/.test(text)) {
    return JSON.parse(text) as Value;
  }
  // The last operator of the lowest rank is applied last.
  const [, left, operator, right] =
    /^(.+) ([+-]) (.+)$/.exec(text) ?? /^(.+) (\*|\/\/) (.+)$/.exec(text) ?? [];
  if (operator) {
    return operate(
      evaluate(left, variables),
      operator,
      evaluate(right, variables)
    );
  }
  const value = variables.get(text);
  if (value === undefined) {
    throw /^\w+$/.test(text)
      ? new PythonError('NameError', `name '${text}' is not defined`)
      : new PythonError('SyntaxError', 'invalid syntax');
  }
  return value;
}

function operate(a: Value, operator: string, b: Value): Value {
  if (typeof a === 'string') {
    return operator === '*' ? a.repeat(Number(b)) : a + b;
  }
  const n = Number(b);
  if (operator === '//' && n === 0) {
    throw new PythonError(
      'ZeroDivisionError',
      'integer division or modulo by zero'
    );
  }
  return { '+': a + n, '-': a - n, '*': a * n }[operator] ?? Math.floor(a / n);
}
