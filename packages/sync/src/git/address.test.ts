import { expect, it } from 'vitest';
import { repositoryAt, rewritten, withoutCredentials } from './address.js';

it('knows one repository by any of its addresses', () => {
  const spellings = [
    'https://Git.Example.com/shop/memory.git',
    'https://user:secret@git.example.com/shop/memory/',
    'ssh://git@git.example.com:22/shop/memory.git',
    'git@git.example.com:shop/memory',
  ];
  expect(new Set(spellings.map(repositoryAt))).toEqual(new Set(['git.example.com/shop/memory']));
  expect(repositoryAt('git@git.example.com:shop/other')).toBe('git.example.com/shop/other');
  expect(repositoryAt('file:///srv/memory.git')).toBe(repositoryAt('/srv/memory.git'));
  expect(withoutCredentials(spellings[1])).toBe('https://git.example.com/shop/memory/');
});

it('rewrites an address by the longest rule of the kind', () => {
  const config = [
    ['url.https://a.example.com/.insteadof', 'work:'],
    ['url.https://b.example.com/.insteadof', 'work:shop/'],
    ['url./srv/.pushinsteadof', 'work:'],
  ];
  expect(rewritten('work:shop/memory', config, 'insteadof')).toBe('https://b.example.com/memory');
  expect(rewritten('work:shop/memory', config, 'pushinsteadof')).toBe('/srv/shop/memory');
  expect(rewritten('home:memory', config, 'insteadof')).toBeUndefined();
});
