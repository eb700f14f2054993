// RC5's operations on 32-bit words.
package rc5_pkg;
  function automatic logic [31:0] rotate_left(logic [31:0] word, logic [4:0] amount);
    rotate_left = 32'({word, word} << amount >> 32);
  endfunction

  function automatic logic [31:0] rotate_right(logic [31:0] word, logic [4:0] amount);
    rotate_right = 32'({word, word} >> amount);
  endfunction

  function automatic logic [31:0] encrypt_half(logic [31:0] word, logic [31:0] other,
                                               logic [31:0] subkey);
    encrypt_half = rotate_left(word ^ other, other[4:0]) + subkey;
  endfunction

  function automatic logic [31:0] decrypt_half(logic [31:0] word, logic [31:0] other,
                                               logic [31:0] subkey);
    decrypt_half = rotate_right(word - subkey, other[4:0]) ^ other;
  endfunction
endpackage
