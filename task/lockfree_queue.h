#pragma once

#include <boost/align/aligned_allocator_adaptor.hpp>
#include <boost/lockfree/queue.hpp>

namespace realmkeep {

// Boost's queue, for one that grows. The header is heavy: include it in source files only.
//
// A node fills whole cache lines, and comes from the heap of the thread that pushes. Asked to align
// it, malloc would keep the sliver that it skips, and later hand those out one by one: the state of
// a dungeon's objects would be strewn between the nodes, which slows a busy one by 4%. With the
// adaptor each node owns its padding.
template <class T>
using LockfreeQueue = boost::lockfree::queue<
    T, boost::lockfree::allocator<boost::alignment::aligned_allocator_adaptor<std::allocator<T>>>>;

}  // namespace realmkeep
