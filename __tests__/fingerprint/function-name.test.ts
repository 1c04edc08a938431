import { expect, test } from 'vitest';
import { nameParts } from '../../src/fingerprint/function-name.js';

test.each([
  ['ns::Store<int>::load(char const*) const', 'ns Store load'],
  ['void ns::apply<std::pair<int, int> >(int)', 'ns apply'],
  ['(anonymous namespace)::flush[abi:cxx11]()', 'flush'],
  ['Hub::run()::{lambda(int)#2}::operator()(int) const', 'Hub run'],
  ['Hub::run()::$_3::operator()() const', 'Hub run'],
  ['ring_pop.constprop.0', 'ring_pop'],
  ['ring_pop.cold', 'ring_pop'],
  ['example.com/kv/v3/watch.(*Hub).Run.func2.1', 'watch Hub Run'],
  ['watch.Map[...].Get', 'watch Map Get'],
  ['<raft::log::Log<T> as raft::Storage>::append::h3f2a9c01d77e4b10', 'raft log Log append'],
  ['raft::elect::{{closure}}', 'raft elect'],
  ['Wire.Tests.<>c__DisplayClass4_0.<<Read>b__1>d.MoveNext', 'Wire Tests Read'],
  ['Wire.Pipe`1.<Read>d__12.MoveNext', 'Wire Pipe Read'],
  ['a.Pool.lambda$release$12', 'a Pool release'],
  ['a.Pool.$anonfun$release$3$adapted', 'a Pool release'],
  ['a.Pool$2.run', 'a Pool run'],
  ['a.Pool.<init>', 'a Pool new'],
  ['block (2 levels) in Pool#reap', 'Pool reap'],
  ['async Upload.resume [as retry]', 'Upload resume'],
  ['??', ''],
])('%s is %s', (printed, parts) => {
  expect(nameParts(printed).join(' ')).toBe(parts);
});

test.each([
  ['_Z8ring_popP4ring', 'ring_pop(ring*)'],
  ['_ZL5flushv', 'flush()'],
  ['_ZNK2ns5StoreIiE4loadEPKc', 'ns::Store<int>::load(char const*) const'],
  ['_ZN2ns5StoreISt6vectorIiSaIiEELi3EE4loadEv', 'ns::Store<std::vector<int, std::allocator<int> >, 3>::load()'],
  ['_ZN2ns5StoreC2Ev', 'ns::Store::Store()'],
  ['_ZN2ns5StoreD1Ev', 'ns::Store::~Store()'],
  ['_ZN2ns5StoreixEi', 'ns::Store::operator[](int)'],
  ['_ZN12_GLOBAL__N_14nameB5cxx11Ev', '(anonymous namespace)::name[abi:cxx11]()'],
  ['_ZZN3Hub3runEvENKUliE0_clEi', 'Hub::run()::{lambda(int)#2}::operator()(int) const'],
  ['_ZThn8_N3Hub4stopEv', 'non-virtual thunk to Hub::stop()'],
  ['_ZN3Hub3runEv.cold', 'Hub::run() [clone .cold]'],
  ['_ZN4raft5elect17h3f2a9c01d77e4b10E', 'raft::elect'],
])('%s has the name that a demangler gives it', (mangled, demangled) => {
  expect(nameParts(mangled)).toEqual(nameParts(demangled));
});
