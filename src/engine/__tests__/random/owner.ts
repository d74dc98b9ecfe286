import type { ProposalAnswer } from '../../ports/engine';
import type { Model } from './model';
import type { Operations, Stage } from './stage';

const GUARDRAILS = [
  { execution: 'none' },
  { execution: 'cells' },
  { disabledTools: ['run_cell'] },
  { disabledTools: ['run_code', 'edit_cell', 'save_notebook'] },
  { reviewEdits: true },
  { reviewEdits: true },
  { maxResultLength: 2500 }
];

/** What the user does with the agents' controls and the kernels. */
export class Owner {
  constructor(
    private _stage: Stage,
    private _model: Model
  ) {
    const { world } = _stage;
    world.gate = name =>
      this._hasLeft
        ? Promise.resolve()
        : new Promise(resolve => this._gates.push([name, resolve]));
  }

  readonly operations: Operations = {
    'let code go on': [9, () => this._openGate()],
    'answer a proposal': [6, () => this._answer()],
    undo: [2.5, () => this._undoSome()],
    'tighten a guardrail': [
      1.5,
      () => this._set(this._stage.dice.pick(GUARDRAILS), false)
    ],
    pause: [0.6, () => this._set(this._settings, true)],
    'lift the guardrails': [9, () => this._isStrict && this._set({}, false)],
    interrupt: [0.7, () => this._toKernel('interrupt')],
    restart: [0.7, () => this._toKernel('restart')],
    crash: [0.4, () => this._toKernel('crash')]
  };

  /** Lets go of all that holds calls back. */
  release(): void {
    this._hasLeft = true;
    this._set({}, false);
    while (this._openGate());
    this._stage.world.activity.proposals.forEach(({ id }) =>
      this._send(id, { type: 'accept' })
    );
  }

  /** Undoes these calls twice. What the first left may be free by then, unless all is quiet. */
  async undo(path: string, ids: string[], isQuiet = false): Promise<void> {
    const { undoing } = this._model.text;
    const stage = this._stage;
    const once = async (mayChange: boolean): Promise<boolean> => {
      undoing.push(mayChange ? path : '');
      const left = await stage.world.engine.owner
        .undo(path, ids)
        .catch(error => {
          stage.check(error.code, 'undo fails only for a cause', error.stack);
          return [error.code];
        });
      undoing.splice(undoing.indexOf(mayChange ? path : ''), 1);
      stage.note(`undo in ${path} leaves [${left}]`);
      return left.length > 0;
    };
    await once((await once(true)) && !isQuiet);
  }

  private get _isStrict(): boolean {
    return (
      this._stage.world.state.paused || Object.keys(this._settings).length > 0
    );
  }

  private _set(settings: object, paused: boolean): string {
    const { state } = this._stage.world;
    state.setSettings((this._settings = settings));
    state.setPaused(paused);
    this._model.observer.noteSettings(settings);
    return JSON.stringify({ ...settings, paused });
  }

  private _openGate(): string | undefined {
    const [name, open] = this._gates.shift() ?? [];
    open?.();
    return name;
  }

  private _answer(): string | undefined {
    const { dice, world } = this._stage;
    const proposal = dice.pick(world.activity.proposals);
    const type = dice.chance(0.7)
      ? 'accept'
      : dice.pick(['decline', 'askAgain'] as const);
    return proposal && this._send(proposal.id, { type });
  }

  private _send(id: number, answer: ProposalAnswer): string {
    if (answer.type === 'accept') {
      const { text } = this._model;
      const { kind, path } = this._stage.world.activity.proposals.find(
        each => each.id === id
      )!;
      if (kind === 'conflict') {
        this._stage.count('a conflict was settled');
        text.yieldedPaths.add(path);
      } else {
        text.acceptedAt = Date.now();
      }
    }
    void this._stage.world.engine.owner.answerProposal(id, answer);
    return answer.type;
  }

  private _undoSome(): string | undefined {
    const { dice, world } = this._stage;
    const path = this._stage.anyNotebook();
    const all = world.activity.undoable(path).map(({ id }) => id);
    if (!all.length) {
      return undefined;
    }
    const ids = dice.chance(0.3) ? all : [dice.pick(all)];
    void this.undo(path, ids);
    return `${path}: ${ids}`;
  }

  private _toKernel(
    act: 'interrupt' | 'restart' | 'crash'
  ): string | undefined {
    const path = this._stage.anyNotebook();
    const kernel = this._stage.world.server.at(path);
    kernel?.[act]();
    return kernel && path;
  }

  private _gates: [name: string, open: () => void][] = [];
  private _hasLeft = false;
  private _settings = {};
}
