// Describes every export of the package from its declaration and doc comment.
import { join } from 'node:path';
import ts from 'typescript';
import type { DescribedExport } from '../../src/site/reference/described.ts';

const ENTRIES = { 'agentops-evidence': 'src/lib/index.ts', 'agentops-evidence/node': 'src/node/index.ts' };

/** Only names and comments are wanted, so packages and the standard library are not read. That takes seconds less. */
function ownSource(files: string[]): ts.Program {
  const options: ts.CompilerOptions = { noLib: true, types: [], module: ts.ModuleKind.Preserve };
  const host = ts.createCompilerHost(options);
  host.resolveModuleNameLiterals = (names, from) =>
    names.map(({ text }) => ({
      resolvedModule: /^\..*\.ts$/.test(text)
        ? { resolvedFileName: join(from, '..', text), extension: ts.Extension.Ts }
        : undefined,
    }));
  return ts.createProgram(files, options, host);
}

const oneLine = (code: string) =>
  code
    .replace(/\/\*\*[^]*?\*\//g, '')
    .replace(/\s+/g, ' ')
    .replace(/([(<]) |,? ([)>])(?=\W|$)/g, '$1$2')
    .trim();

/** A parameter as a caller sees it. The names that the function takes it apart into are its own affair. */
function parameterText({ name, dotDotDotToken, questionToken, initializer, type }: ts.ParameterDeclaration): string {
  const isOptional = Boolean(questionToken ?? initializer);
  const lastWordOfType = /^\w*([A-Z][a-z]+)(?:<|$)/.exec(type?.getText() ?? '')?.[1]?.toLowerCase();
  const unnamed = lastWordOfType ?? (isOptional ? 'options' : 'request');
  const label = `${dotDotDotToken ? '...' : ''}${ts.isIdentifier(name) ? name.text : unnamed}${isOptional ? '?' : ''}`;
  return type ? `${label}: ${type.getText()}` : label;
}

function callText(name: string, { typeParameters, parameters, type }: ts.SignatureDeclaration): string {
  const generics = typeParameters ? `<${typeParameters.map((each) => each.getText()).join(', ')}>` : '';
  return oneLine(`${name}${generics}(${parameters.map(parameterText).join(', ')})${type ? `: ${type.getText()}` : ''}`);
}

function commentOf(node: ts.Node): string {
  const comment = ts.getJSDocCommentsAndTags(node).findLast(ts.isJSDoc)?.comment;
  return ts.getTextOfJSDocComment(comment) ?? '';
}

function membersOf(node: ts.Declaration): [name: string, comment: string][] {
  if (!ts.isInterfaceDeclaration(node) && !ts.isClassDeclaration(node)) return [];
  return [...node.members].flatMap((member) => {
    if (!member.name || ts.isPrivateIdentifier(member.name)) return [];
    const name = member.name.getText() + ('questionToken' in member && member.questionToken ? '?' : '');
    if (ts.isMethodDeclaration(member) || ts.isMethodSignature(member)) {
      return [[callText(name, member), commentOf(member)]];
    }
    const type = 'type' in member ? (member.type as ts.TypeNode | undefined) : undefined;
    return [[type ? oneLine(`${name}: ${type.getText()}`) : name, commentOf(member)]];
  });
}

function shapeOf(name: string, node: ts.Declaration): Pick<DescribedExport, 'kind' | 'signature'> {
  if (ts.isFunctionDeclaration(node)) return { kind: 'function', signature: callText(name, node) };
  if (ts.isClassDeclaration(node)) {
    const constructor = node.members.find(ts.isConstructorDeclaration);
    return { kind: 'class', signature: `new ${constructor ? callText(name, constructor) : `${name}()`}` };
  }
  if (ts.isVariableDeclaration(node)) {
    const { initializer, type } = node;
    if (initializer && ts.isArrowFunction(initializer)) {
      return { kind: 'function', signature: callText(name, initializer) };
    }
    return { kind: 'constant', signature: type ? oneLine(`${name}: ${type.getText()}`) : name };
  }
  if (ts.isTypeAliasDeclaration(node)) return { kind: 'type', signature: oneLine(`${name} = ${node.type.getText()}`) };
  const bases = ts.isInterfaceDeclaration(node) ? (node.heritageClauses ?? []) : [];
  return { kind: 'type', signature: oneLine([name, ...bases.map((clause) => clause.getText())].join(' ')) };
}

function examplesOf(node: ts.Declaration): string[] {
  return ts
    .getJSDocTags(node)
    .filter(({ tagName }) => tagName.text === 'example')
    .flatMap(({ comment }) => /```ts\n([^]*?)\n```/.exec(ts.getTextOfJSDocComment(comment) ?? '')?.[1] ?? []);
}

export function describeExports(root: string): DescribedExport[] {
  const program = ownSource(Object.values(ENTRIES).map((file) => join(root, file)));
  const checker = program.getTypeChecker();
  return Object.entries(ENTRIES).flatMap(([entry, file]) => {
    const source = program.getSourceFile(join(root, file));
    const module = source && checker.getSymbolAtLocation(source);
    if (!module) throw new Error(`${file} exports nothing.`);
    const described = checker.getExportsOfModule(module).map((symbol) => {
      const { name } = symbol;
      const node = (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol).declarations?.[0];
      if (!node) throw new Error(`${file} exports ${name}, whose declaration is not in this project.`);
      const facts = { text: commentOf(node), members: Object.fromEntries(membersOf(node)), examples: examplesOf(node) };
      return { name, entry, ...shapeOf(name, node), ...facts };
    });
    return described.sort((a, b) => a.name.localeCompare(b.name, 'en'));
  });
}
