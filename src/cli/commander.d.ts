// These types infer each command's arguments and flags from its definition. What runs is still Commander itself.
declare module 'commander' {
  export * from '@commander-js/extra-typings';
}
