// A criterion while it is being read, and how far it reaches.
import { isInItemOf, type Block } from './blocks.ts';
import { endsInColon } from './markdown.ts';
import { stepOf, type Opening } from './openings.ts';

const OUTCOME = /\b(?:then|shall)\b/i;

export class Draft {
  readonly first: Block;
  readonly opening: Opening | undefined;
  /** The words before its list that it completes. */
  readonly stem: string | undefined;
  /** The blocks after the first. */
  readonly body: Block[] = [];
  /** The first block or the latest step. What is nested under it belongs to the criterion. */
  #anchor: Block;
  #hasSteps: boolean;
  #hasOutcome: boolean;

  constructor(first: Block, opening?: Opening, stem?: string) {
    this.first = first;
    this.opening = opening;
    this.stem = stem;
    this.#anchor = first;
    const step = stepOf(opening?.kind === 'id' ? opening.rest : first.text);
    this.#hasSteps = step === 'given' || step === 'when';
    this.#hasOutcome = OUTCOME.test(first.text);
  }

  /** It has an id and not one word more. */
  get isBareId(): boolean {
    return this.opening?.kind === 'id' && this.opening.rest === '' && this.body.length === 0;
  }

  add(block: Block): void {
    this.body.push(block);
    this.#hasOutcome ||= OUTCOME.test(block.text);
    if (!stepOf(block.text) || isInItemOf(this.#anchor, block)) return;
    this.#hasSteps = true;
    if (!block.continues || this.#anchor.depth === 0) this.#anchor = block;
  }

  /** Whether the block lies within the criterion's list item, where even another id does not end it. */
  encloses(block: Block): boolean {
    return this.first.kind === 'item' && isInItemOf(this.first, block);
  }

  /** Whether a block that has no id and is no scenario belongs to the criterion. */
  reaches(block: Block): boolean {
    const { first, opening } = this;
    if (first.kind === 'row' || first.kind === 'header') return false;
    if (isInItemOf(this.#anchor, block) || this.encloses(block)) return true;
    const step = stepOf(block.text);
    if (step === 'given' && !opening && first.kind !== 'item') return false;
    if (block.continues) return true;
    if (first.kind === 'gherkin') return false;
    const isOwnLine = first.kind === 'line' && first.depth === 0;
    if (isOwnLine && opening?.kind === 'id') return true;
    if (isOwnLine && opening?.kind === 'scenario' && !this.#hasSteps) return true;
    if (step && opening?.kind === 'scenario') return true;
    if (step && step !== 'given') return this.#hasSteps && !this.#isWholeRule(block);
    return this.#introduces(block);
  }

  /** "WHEN … THEN …" in one line, after a criterion that has its own outcome, is the next criterion. */
  #isWholeRule({ text }: Block): boolean {
    return this.#hasOutcome && stepOf(text) === 'when' && OUTCOME.test(text);
  }

  /** An example in a fence, or the list or table that a colon announces, need not be indented. */
  #introduces(block: Block): boolean {
    if (block.kind === 'code') return true;
    const isSibling = block.kind === 'item' && block.depth <= this.#anchor.depth;
    if (isSibling || block.kind === 'line' || block.kind === 'gherkin') return false;
    const last = this.body.at(-1) ?? this.first;
    const isUnderWay = last !== this.#anchor && (last.kind === block.kind || last.kind === 'header' || last.depth > 0);
    return endsInColon(last.text) || (isUnderWay && (block.kind !== 'header' || last.depth === 0));
  }
}
