#pragma once

#include <cstdint>
#include <memory>

// What the model of a custom function unit implements. docs/cores.md gives the contract.
namespace cvp {

class Cfu {
 public:
  struct Response {
    uint32_t value;
    uint32_t latency;  // in cycles; 1 for a unit that responds in the cycle of the command
  };

  virtual ~Cfu() = default;
  // `function` is {funct7, funct3}.
  virtual Response execute(uint32_t function, uint32_t a, uint32_t b) = 0;
};

// Each unit's model defines this. It gives the unit as reset leaves it.
std::unique_ptr<Cfu> make_cfu();

}  // namespace cvp
