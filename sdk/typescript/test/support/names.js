// Prints the names, parameters and options that the SDK in a folder offers, for test/baseline.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import ts from "typescript";

const root = resolve(process.argv[2]);
const source = resolve(root, "src");
const entries = Object.entries(JSON.parse(readFileSync(resolve(root, "package.json"))).exports)
  .filter(([, target]) => target.types)
  .map(([path, { types }]) => [`approvald${path.slice(1)}`, resolve(source, types.replace(/^\.\/dist\/(.*)\.d/, "$1"))]);
const { config } = ts.readConfigFile(resolve(root, "tsconfig.json"), ts.sys.readFile);
const { options } = ts.parseJsonConfigFileContent(config, ts.sys, root);
// Only our own declarations are listed, and reading the frameworks' would take many seconds.
const host = ts.createCompilerHost(options);
host.resolveModuleNameLiterals = (literals, from) =>
  literals.map(({ text }) => (text.startsWith(".") ? ts.resolveModuleName(text, from, options, host) : {}));
const program = ts.createProgram(
  entries.map(([, file]) => file),
  { ...options, types: [] },
  host,
);
const checker = program.getTypeChecker();

const isOurs = (node) => node?.getSourceFile().fileName.startsWith(source);
const isPublic = ({ name, declarations }) =>
  !name.startsWith("#") &&
  declarations?.some((node) => isOurs(node) && !(ts.getCombinedModifierFlags(node) & ts.ModifierFlags.NonPublicAccessibilityModifier));

/** The members of each of a union's or a type parameter's forms. */
function membersOf(type) {
  const known = checker.getBaseConstraintOfType(type) ?? type;
  return known.isUnion() ? known.types.flatMap(membersOf) : known.getProperties().filter(isPublic);
}

function printParameters(label, signatures) {
  for (const signature of signatures.filter(({ declaration }) => isOurs(declaration))) {
    signature.parameters.forEach((parameter, index) => {
      console.log(`${label}(#${index + 1})`);
      for (const { name } of membersOf(checker.getTypeOfSymbol(parameter))) console.log(`${label}(#${index + 1} ${name})`);
    });
  }
}

function printExport(label, symbol) {
  console.log(label);
  if (symbol.flags & ts.SymbolFlags.Value) {
    const value = checker.getTypeOfSymbol(symbol);
    printParameters(label, [...value.getCallSignatures(), ...value.getConstructSignatures()]);
  }
  if (!(symbol.flags & ts.SymbolFlags.Type)) return;
  const type = checker.getDeclaredTypeOfSymbol(symbol);
  for (const member of membersOf(type)) {
    console.log(`${label}.${member.name}`);
    printParameters(`${label}.${member.name}`, checker.getTypeOfSymbol(member).getCallSignatures());
  }
  for (let [base] = type.isClass() ? type.getBaseTypes() : []; base?.isClass(); [base] = base.getBaseTypes()) {
    console.log(`${label} is ${base.symbol.name}`);
  }
}

for (const [path, file] of entries) {
  for (const symbol of checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)))) {
    printExport(`${path} ${symbol.name}`, symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol);
  }
}
